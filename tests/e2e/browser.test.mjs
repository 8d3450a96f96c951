// What only a browser can show: EventSource, an iframe, a page reload, and a client inside a worker.
import assert from "node:assert/strict";
import { request } from "node:http";
import { pipeline } from "node:stream";
import { it } from "node:test";
import { front } from "../servers/front.mjs";
import { serveHttp } from "../servers/http.mjs";
import { ERAS, LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { jobs } from "../servers/tasks.mjs";
import { json } from "../servers/workshop-tools.mjs";
import { bundleForBrowser, serveApp } from "../support/page.mjs";
import { chromiumWith } from "./support/chromium.mjs";
import { call, until } from "./support/helpers.mjs";
import { connected, openStreams, serving } from "./support/session.mjs";

const openPage = chromiumWith({ helpers: "./tests/e2e/support/helpers.mjs" });

for (const [path, session] of [
  ["eventsource", false],
  ["fetch", true],
]) {
  it(`reads the GET stream through ${path} when the server keeps ${session ? "a" : "no"} session`, async (t) => {
    // 2025-03-26 is the last revision that needs no version header.
    const server = await serving(t, serveHttp({ revision: "2025-03-26" }));
    const page = await openPage();
    const streams = [];
    page.on(
      "request",
      (request) =>
        request.method() === "GET" && request.url().endsWith("/mcp") && streams.push(request.resourceType()),
    );
    const url = session ? server.url : (await serving(t, hidingSessions(server))).url;
    await page.evaluate(async (url) => {
      const client = await mcp.connect(url);
      await helpers.announceUntilHeard(client, helpers.collect(client, "toolsChanged"), {
        event: "toolsChanged",
      });
      await client.close();
    }, url);
    assert.deepEqual(streams, [path]);
    await until(() => openStreams(server).length === 0);
  });
}

/** A proxy that keeps the one session to itself. */
function hidingSessions(server) {
  return front(({ method, headers }, response, message) => {
    const [session] = server.sessions.keys();
    const forwarded = { ...headers, ...(session && { "mcp-session-id": session }) };
    const upstream = request(server.url, { method, headers: forwarded }, (reply) => {
      response
        .writeHead(reply.statusCode, { "content-type": reply.headers["content-type"] ?? "text/plain" })
        .flushHeaders();
      pipeline(reply, response, () => {});
    });
    upstream.on("error", () => response.destroy()).end(message && JSON.stringify(message));
  });
}

for (const revision of ERAS) {
  it(`${revision}: resumes a task after a page reload`, async (t) => {
    const { url } = await serving(t, serveHttp({ revision }, jobs(revision)));
    const page = await openPage();
    const taskId = await page.evaluate(async (url) => {
      const client = await mcp.connect(url);
      client.callTool({ name: "job" }, { onTask: ({ taskId }) => sessionStorage.setItem("task", taskId) });
      return helpers.until(() => sessionStorage.getItem("task"));
    }, url);
    await page.reload();
    const resumed = page.evaluate(async (url) => {
      const client = await mcp.connect(url);
      return helpers.textOf(await client.resumeTask({ taskId: sessionStorage.getItem("task"), name: "job" }));
    }, url);
    await call(await connected(t, url), "finish", { taskId, result: json("done") });
    assert.equal(await resumed, '"done"');
  });

  it(`${revision}: connects from inside a worker`, async (t) => {
    const { url } = await serving(t, serveHttp({ revision }));
    const script = await bundleForBrowser(`
      import { connect } from "mcp-wasm-client";
      connect(${JSON.stringify(url)})
        .then((client) => client.callTool({ name: "echo", arguments: { from: "a worker" } }))
        .then(({ content }) => postMessage(content[0].text), (error) => postMessage(String(error)));`);
    const page = await openPage();
    const said = await page.evaluate((script) => {
      const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
        type: "module",
      });
      return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
    }, script);
    assert.equal(said, '{"from":"a worker"}');
  });
}

it("does not count the wait for one of the browser's connections as the server's silence", async (t) => {
  const { url } = await serving(t, serveHttp({ revision: LAST_LEGACY }));
  const page = await openPage();
  const totals = await page.evaluate(async (url) => {
    const client = await mcp.connect(url, { roots: [] });
    const count = () => helpers.call(client, "count", { total: 35, everyMs: 100 }, { timeout: 3000 });
    return Promise.all(Array.from({ length: 6 }, () => count().catch(String)));
  }, url);
  assert.deepEqual(totals, Array(6).fill(35));
});

it("reaches a server in an iframe of another origin through a port", async (t) => {
  const frame = await serving(
    t,
    serveApp(`
      import { portEnd, serveChannel } from "./tests/servers/channel.mjs";
      import { workshop } from "./tests/servers/workshop.mjs";
      const revision = "${LAST_LEGACY}";
      onmessage = ({ ports }) => serveChannel(portEnd(ports[0]), revision, workshop({ revision }));`),
  );
  const page = await openPage();
  const echoed = await page.evaluate(async (src) => {
    const iframe = Object.assign(document.createElement("iframe"), { src });
    await new Promise((resolve) => document.body.appendChild(iframe).addEventListener("load", resolve));
    const { port1, port2 } = new MessageChannel();
    iframe.contentWindow.postMessage("mcp", src, [port2]);
    return helpers.call(await mcp.connect(mcp.portTransport(port1)), "echo", { a: 1 });
  }, frame.origin);
  assert.deepEqual(echoed, { a: 1 });
});

it("gives no custom header to another origin that a server redirects to", async (t) => {
  const other = await serving(t, serveHttp({ revision: MODERN }));
  const server = await serving(
    t,
    front((_, response) => response.writeHead(307, { location: other.url }).end()),
  );
  const page = await openPage();
  const message = await page.evaluate(
    async (url) =>
      (await helpers.rejection(mcp.connect(url, { headers: { "x-api-key": "hunter2" } }))).message,
    server.url,
  );
  assert.match(message, /redirect/i);
  assert.deepEqual(other.requests, []);
});

for (const hasFailed of [false, true]) {
  it(`names the exception of a worker that fails ${hasFailed ? "before the client has loaded" : "to start"}`, async () => {
    const page = await openPage();
    const failure = await page.evaluate(async (hasFailed) => {
      const worker = new Worker(URL.createObjectURL(new Blob(['throw new Error("no database")'])));
      worker.addEventListener("error", (event) => event.preventDefault());
      const transport = mcp.portTransport(worker);
      if (hasFailed) await new Promise((resolve) => worker.addEventListener("error", resolve));
      return mcp.connect(transport).catch(({ kind, message }) => ({ kind, message }));
    }, hasFailed);
    assert.equal(failure.kind, "closed");
    assert.match(failure.message, /no database/);
  });
}
