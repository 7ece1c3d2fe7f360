// Six real apps on loopback. `node apps.js` serves them for a look.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

/** What each response waits, as a nearby server's would. */
const LATENCY_MS = 30;

const numbers = (/** @type {number} */ count) => Array.from({ length: count }, (_, nth) => nth + 1);

const paragraphs = numbers(10).map(
  (nth) =>
    `Lock ${nth} lifts boats by ${nth * 7} centimetres. Its keeper opens the paddles slowly, ` +
    "so that the wash does not throw a light boat against the lower gates.",
);
const summaries = numbers(20).map((nth) => `Read the gauge at weir ${nth} today`);

const description = {
  openapi: "3.0.3",
  info: {
    title: "River levels",
    version: "2.1",
    description: "Levels along the river, by the hour.",
  },
  paths: Object.fromEntries(
    summaries.map((summary, nth) => [
      `/weirs/${nth + 1}/level`,
      {
        get: {
          summary,
          operationId: `level${nth + 1}`,
          tags: ["weirs"],
          description: `Gives the level above the sill of weir ${nth + 1}, in centimetres.`,
          parameters: [
            {
              name: "hour",
              in: "query",
              description: "From 0 to 23.",
              schema: { type: "integer" },
            },
          ],
          responses: {
            200: { description: "The level." },
            404: { description: "The gauge is out." },
          },
        },
      },
    ]),
  ),
};

const script = (/** @type {string} */ path) => `<script src="/npm/${path}"></script>`;
const sheet = (/** @type {string} */ path) => `<link rel="stylesheet" href="/npm/${path}">`;

/** Each app's page, and the texts that a reader must find in it. */
export const apps = {
  react: {
    wanted: paragraphs,
    body: `<div id="root"></div>${script("react/umd/react.production.min.js")}
      ${script("react-dom/umd/react-dom.production.min.js")}<script>
      const h = React.createElement;
      function Locks() {
        const [texts, setTexts] = React.useState([]);
        React.useEffect(() => { fetch("/locks.json").then(it => it.json()).then(setTexts) }, []);
        return h("main", null, h("h1", null, "Locks"), ...texts.map(text => h("p", null, text)));
      }
      ReactDOM.createRoot(root).render(h(Locks));</script>`,
  },
  vue: {
    wanted: paragraphs,
    body: `<div id="app"></div>${script("vue/dist/vue.global.prod.js")}<script>
      Vue.createApp({
        data: () => ({ texts: [] }),
        async mounted() { this.texts = await (await fetch("/locks.json")).json() },
        template: '<main><h1>Locks</h1><p v-for="text in texts">{{ text }}</p></main>',
      }).mount("#app");</script>`,
  },
  docsify: {
    wanted: paragraphs,
    body: `${sheet("docsify/dist/themes/core.min.css")}<div id="app"></div>
      <script>window.$docsify = { name: "Locks", basePath: "/docs/", loadSidebar: true }</script>
      ${script("docsify/dist/docsify.min.js")}`,
  },
  rapidoc: {
    wanted: summaries,
    body: `<script type="module" src="/npm/rapidoc/dist/rapidoc-min.js"></script>
      <rapi-doc spec-url="/openapi.json" render-style="read" load-fonts="false"></rapi-doc>`,
  },
  redoc: {
    wanted: summaries,
    body: `<redoc spec-url="/openapi.json"></redoc>${script("redoc/bundles/redoc.standalone.js")}`,
  },
  swagger: {
    wanted: summaries,
    body: `${sheet("swagger-ui-dist/swagger-ui.css")}<div id="swagger-ui"></div>
      ${script("swagger-ui-dist/swagger-ui-bundle.js")}
      <script>SwaggerUIBundle({ url: "/openapi.json", dom_id: "#swagger-ui", deepLinking: true })</script>`,
  },
};

/** A page with the same text that needs no browser. */
export const plain = {
  wanted: paragraphs,
  body: `<main><h1>Locks</h1><p>${paragraphs.join("<p>")}</main>`,
};

const files = new Map([
  ...Object.entries({ ...apps, plain }).map(
    ([name, { body }]) =>
      /** @type {const} */ ([
        `/${name}.html`,
        `<!doctype html><meta charset="utf-8"><title>Locks</title><body>${body}`,
      ]),
  ),
  ["/locks.json", JSON.stringify(paragraphs)],
  ["/openapi.json", JSON.stringify(description)],
  ["/docs/README.md", `# Locks\n\nSee also [the weirs](weirs.md).\n\n${paragraphs.join("\n\n")}`],
  ["/docs/_sidebar.md", "- [Locks](/)\n- [Weirs](weirs.md)"],
  [
    "/docs/weirs.md",
    "# Weirs\n\nEach has a gauge.\n\n## Reading one\n\n```sh\ncurl $HOST/weirs/1/level \\\n  -d hour=6\n```\n\n" +
      "## Heights\n\n| Weir | Sill |\n|---|---|\n| 1 | 12 cm |\n| 2 | ~~30 cm~~ 28 cm |",
  ],
]);

/** @type {Record<string, string>} */
const TYPES = {
  html: "text/html",
  js: "text/javascript",
  css: "text/css",
  json: "application/json",
};

/** Starts the server, and gives its origin. */
export async function serve() {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://apps").pathname;
    const library = () =>
      readFile(new URL(`node_modules/${path.slice(5)}`, import.meta.url)).catch(() => undefined);
    const [body] = await Promise.all([
      path.startsWith("/npm/") ? library() : files.get(path),
      sleep(LATENCY_MS),
    ]);
    const type = TYPES[path.slice(path.lastIndexOf(".") + 1)] ?? "text/plain";
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

if (process.argv[1] === new URL(import.meta.url).pathname) {
  const origin = await serve();
  for (const name of Object.keys(apps)) console.log(`${origin}/${name}.html`);
}
