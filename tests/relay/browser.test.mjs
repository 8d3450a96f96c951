// The relay as a browser meets it: cookies, other sites and navigation.
import assert from "node:assert/strict";
import { test } from "node:test";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createRelay } from "mcp-wasm-client/relay";
import { workshop } from "../servers/workshop.mjs";
import { bundleForBrowser } from "../support/page.mjs";
import { useBrowser } from "../ui/support/tab.mjs";
import { asListener, serve } from "./support.mjs";

const open = useBrowser();
const script = await bundleForBrowser(`import { connect } from "mcp-wasm-client";
  import { relayFetch } from "mcp-wasm-client/relay"; Object.assign(globalThis, { connect, relayFetch });`);

async function setUp(t) {
  const mcp = toNodeHandler(createMcpHandler(workshop({ revision: "2026-07-28" })));
  const requests = [];
  const server = await serve(t, (request, response) => {
    requests.push(request.headers);
    if (request.headers.origin) return response.writeHead(403).end();
    response.setHeader("set-cookie", "planted=1");
    mcp(request, response);
  });
  const relay = asListener(createRelay({ allow: [server.origin] }));
  const site = (request, response) => {
    if (request.url.startsWith("/relay")) return relay(request, response);
    const [type, body] =
      request.url === "/app.js"
        ? ["javascript", script]
        : ["html", '<script type="module" src="/app.js"></script>'];
    response.writeHead(200, { "content-type": `text/${type}`, "set-cookie": "session=1" }).end(body);
  };
  return { url: `${server.origin}/mcp`, requests, app: await serve(t, site), other: await serve(t, site) };
}

test("a page reaches a server that CORS blocks, and no cookie crosses either way", async (t) => {
  const { url, requests, app } = await setUp(t);
  const page = await open(t, app.origin);
  assert.equal(await page.evaluate((url) => connect(url).catch(({ kind }) => kind), url), "cors");
  requests.length = 0;
  const outcome = await page.evaluate(async (url) => {
    const client = await connect(url, { fetch: relayFetch("/relay") });
    const { content } = await client.callTool({ name: "echo", arguments: { a: 1 } });
    return [content[0].text, document.cookie];
  }, url);
  assert.deepEqual(outcome, ['{"a":1}', "session=1"]);
  assert.deepEqual(new Set(requests.map(({ cookie, referer }) => cookie ?? referer)), new Set([undefined]));
});

test("another origin's page cannot use it, and a navigation reaches no server", async (t) => {
  const { url, requests, app, other } = await setUp(t);
  const page = await open(t, other.origin);
  const relayUrl = `${app.origin}/relay`;
  const attempt = ([relayUrl, url]) => relayFetch(relayUrl)(url).catch(({ name }) => name);
  assert.equal(await page.evaluate(attempt, [relayUrl, url]), "TypeError");
  const refusal = page.waitForResponse(/relay\?url/);
  await page.goto(`${relayUrl}?url=${url}`).catch(() => {});
  assert.equal((await refusal).status(), 403);
  assert.deepEqual(requests, []);
});
