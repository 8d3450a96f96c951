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

function serveApp(t, allow) {
  const relay = asListener(createRelay({ allow }));
  const site = (request, response) => {
    if (request.url.startsWith("/relay")) return relay(request, response);
    const [type, body] =
      request.url === "/app.js"
        ? ["javascript", script]
        : ["html", '<script type="module" src="/app.js"></script>'];
    response.writeHead(200, { "content-type": `text/${type}`, "set-cookie": "session=1" }).end(body);
  };
  return serve(t, site);
}

async function setUp(t) {
  const mcp = toNodeHandler(createMcpHandler(workshop({ revision: "2026-07-28" })));
  const requests = [];
  const server = await serve(t, (request, response) => {
    requests.push(request.headers);
    if (request.headers.origin) return response.writeHead(403).end();
    response.setHeader("set-cookie", "planted=1");
    mcp(request, response);
  });
  const [app, other] = await Promise.all([1, 2].map(() => serveApp(t, [server.origin])));
  return { url: `${server.origin}/mcp`, requests, app, other };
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

test("a large upload gets an answer that comes before its end", async (t) => {
  const server = await serve(t, ({ url }, response) => {
    const [, status, connection = "keep-alive"] = url.split("/");
    response.writeHead(Number(status), { connection }).end("early");
  });
  const gone = await serve(t);
  gone.stop();
  const page = await open(t, (await serveApp(t, [server.origin, gone.origin])).origin);
  const upload = (url, bytes = 40e6) =>
    page.evaluate(
      async ([url, bytes]) => {
        const describe = async (reply) => `${reply.status} ${await reply.text()}`;
        const replying = relayFetch("/relay")(url, { method: "POST", body: new Uint8Array(bytes) });
        return replying.then(describe, (error) => error.cause?.code ?? error.message);
      },
      [url, bytes],
    );
  assert.equal(await upload(`${server.origin}/401/close`, 10e6), "401 early");
  assert.equal(await upload(`${server.origin}/401`), "401 early");
  assert.equal(await upload(`${server.origin}/204`), "204 ");
  assert.equal(await upload(gone.origin), "ECONNREFUSED");
  assert.match(await upload(page.url()), /does not permit/);
});
