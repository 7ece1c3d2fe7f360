// Times `webtools mcp --browser` beside Playwright's `networkidle`, on the same browser and apps.
// Usage: node compare.js WEBTOOLS BROWSER [ROUNDS]

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { apps, plain, serve } from "./apps.js";

/** @typedef {{ read(url: string): Promise<string>, close(): Promise<unknown> }} Reader */

/**
 * The tool as a model's client uses it, with no cache.
 *
 * @param {string} program
 * @param {string[]} flags
 * @returns {Promise<Reader>}
 */
async function webtools(program, flags) {
  const settings = [
    "--only",
    "fetch",
    "--allow-net",
    "127.0.0.1",
    "--no-proxy",
    "--cache-seconds",
    "0",
  ];
  const server = spawn(program, ["mcp", ...settings, ...flags], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  let id = 0;
  const send = (/** @type {object} */ message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const ask = async (/** @type {string} */ method, /** @type {object} */ params) => {
    send({ id: ++id, method, params });
    return JSON.parse((await replies.next()).value).result;
  };
  await ask("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  return {
    read: async (url) =>
      (await ask("tools/call", { name: "web_fetch", arguments: { url } })).content[0].text,
    close: async () => server.stdin.end(),
  };
}

/**
 * A fresh context for each page, as the tool has. It converts nothing, and does not wait for the
 * context to close.
 *
 * @param {string} executablePath
 * @returns {Promise<Reader>}
 */
async function playwright(executablePath) {
  const args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath, args });
  return {
    async read(url) {
      const context = await browser.newContext();
      const page = await context.newPage();
      await page.goto(url, { waitUntil: "networkidle" });
      const text = await page.evaluate(() => {
        /** @type {ParentNode[]} */
        const roots = [document.body];
        for (const root of roots) {
          roots.push(
            ...Array.from(root.querySelectorAll("*")).flatMap((it) => it.shadowRoot ?? []),
          );
        }
        return roots.map((root) => root.textContent).join(" ");
      });
      void context.close();
      return text;
    },
    close: () => browser.close(),
  };
}

const median = (/** @type {number[]} */ times) =>
  times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

/**
 * One row. The readers take turns, after a round that warms them up.
 *
 * @param {Reader[]} readers
 * @param {string} url
 * @param {string[]} wanted
 * @param {number} rounds
 */
async function race(readers, url, wanted, rounds) {
  const scores = readers.map((reader) => ({
    reader,
    whole: 0,
    times: /** @type {number[]} */ ([]),
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const score of scores) {
      const start = performance.now();
      const text = await score.reader.read(url);
      if (round > 0) score.times.push(performance.now() - start);
      if (round > 0 && wanted.every((it) => text.includes(it))) score.whole++;
      // Lets the last page's process end before the next is timed.
      await new Promise((rested) => setTimeout(rested, 200));
    }
  }
  return scores
    .map(({ times, whole }) => `${median(times).toFixed(0)} ms, ${whole}/${rounds} whole`)
    .join(" | ");
}

const [program, browser, rounds = "9"] = process.argv.slice(2);
if (!program || !browser) throw new Error("usage: node compare.js WEBTOOLS BROWSER [ROUNDS]");
const origin = await serve();
const [ours, peer, without] = [
  await webtools(program, ["--browser-path", browser]),
  await playwright(browser),
  await webtools(program, []),
];
console.log("| App | webtools | Playwright |\n| --- | --- | --- |");
for (const [name, { wanted }] of Object.entries(apps)) {
  console.log(
    `| ${name} | ${await race([ours, peer], `${origin}/${name}.html`, wanted, Number(rounds))} |`,
  );
}
const row = await race([ours, without], `${origin}/plain.html`, plain.wanted, 5 * Number(rounds));
console.log(`\nA plain page, with the browser and without: ${row}`);
await Promise.all([ours, peer, without].map((reader) => reader.close()));
process.exit();
