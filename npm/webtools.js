#!/usr/bin/env node
// Runs the binary of this platform's package, which npm chose among the optional dependencies.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const platformPackage = `${require("./package.json").name}-${process.platform}-${process.arch}`;

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`webtools: ${message}`);
  process.exit(1);
}

function binaryPath() {
  try {
    const name = process.platform === "win32" ? "webtools.exe" : "webtools";
    return require.resolve(`${platformPackage}/${name}`);
  } catch {
    return fail(
      `${platformPackage} is not installed. Install again with optional dependencies, ` +
        "or build from source if there is no package for this platform.",
    );
  }
}

const child = spawn(binaryPath(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`the binary did not start: ${error.message}`));

// An MCP client knows only this process, so signals and the exit status are passed through.
for (const signal of STOP_SIGNALS) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
