// server-everything, server-filesystem and the official Python SDK, from Node and from Chromium.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { createServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { stdio } from "mcp-wasm-client/node";
import { serveHttp } from "../servers/http.mjs";
import { serveHttpSse } from "../servers/http-sse.mjs";
import { ERAS, LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { chromiumWith } from "./support/chromium.mjs";
import { textOf, until } from "./support/helpers.mjs";
import { everything, filesystem, python, servePython } from "./support/programs.mjs";
import { connected, serving } from "./support/session.mjs";
import { tourEverything, tourPython } from "./support/tours.mjs";

const openPage = chromiumWith({ tours: "./tests/e2e/support/tours.mjs" });

const RUNTIMES = {
  Node: (tour, url, options) => tour(url, options),
  async Chromium(tour, url, options) {
    const page = await openPage();
    return page
      .evaluate(([name, url, options]) => tours[name](url, options), [tour.name, url, options])
      .finally(() => page.close());
  },
};

/** The package's own HTTP modes listen on every interface, so it goes behind our loopback listeners. */
const everythingIn = (t) => () => {
  const { server, cleanup } = createServer();
  t.after(() => cleanup(server.server.transport?.sessionId));
  // Nothing here needs the tool that prints the environment.
  server._registeredTools["get-env"].remove();
  return server;
};

describe("server-everything", { concurrency: true }, () => {
  it("over stdio", async () => {
    assert.equal(await tourEverything(stdio(everything()), { research: true }), LAST_LEGACY);
  });

  // Its subscriptions are global to the process, so these take turns.
  describe("over HTTP", { concurrency: 1 }, () => {
    for (const [runtime, run] of Object.entries(RUNTIMES)) {
      it(`Streamable HTTP, from ${runtime}`, async (t) => {
        const { url } = await serving(t, serveHttp({ revision: LAST_LEGACY }, everythingIn(t)));
        assert.equal(await run(tourEverything, url, { research: runtime === "Chromium" }), LAST_LEGACY);
      });
    }

    for (const [path, options] of [
      ["eventsource", {}],
      ["fetch", { headers: { "x-team": "paint" } }],
    ]) {
      it(`SDK 1.x's HTTP+SSE, from Chromium through ${path}`, async (t) => {
        const { url } = await serving(t, serveHttpSse(everythingIn(t)));
        const page = await openPage();
        const streams = [];
        page.on(
          "request",
          (request) =>
            request.method() === "GET" && request.url() === url && streams.push(request.resourceType()),
        );
        await page.evaluate(([url, options]) => tours.tourEverything(url, options), [url, options]);
        assert.deepEqual(streams, [path]);
      });
    }
  });
});

it("server-filesystem works in the roots, and follows them", async (t) => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mcp-roots-")));
  t.after(() => rmSync(folder, { recursive: true }));
  const [first, second] = ["first folder", "zweiter Ördner"].map((name) => {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "note.txt"), `In ${name}`);
    return { roots: [{ uri: pathToFileURL(join(folder, name)).href }], path: join(folder, name, "note.txt") };
  });
  const client = await connected(t, stdio(filesystem()), { roots: first.roots });
  const read = ({ path }) => client.callTool({ name: "read_text_file", arguments: { path } });
  await until(async () => textOf(await read(first)) === "In first folder");
  assert.equal((await read(second)).isError, true);
  await client.setRoots(second.roots);
  await until(async () => textOf(await read(second)) === "In zweiter Ördner");
  assert.equal((await read(first)).isError, true);
});

describe("the Python SDK", () => {
  let server;
  before(async () => {
    server = await servePython();
  });
  after(() => server?.stop());

  for (const revision of ERAS) {
    const protocolVersion = revision === MODERN ? undefined : revision;
    it(`${revision} over stdio`, async () => {
      assert.equal(await tourPython(stdio(python("stdio")), { protocolVersion }), revision);
    });
    for (const [runtime, run] of Object.entries(RUNTIMES)) {
      for (const [replies, path] of Object.entries({ sse: "/mcp", json: "/json" })) {
        it(`${revision} over HTTP (${replies}), from ${runtime}`, async () => {
          assert.equal(await run(tourPython, server.origin + path, { protocolVersion, replies }), revision);
        });
      }
    }
  }

  for (const [runtime, run] of Object.entries(RUNTIMES)) {
    it(`over HTTP+SSE, from ${runtime}`, async () => {
      assert.equal(await run(tourPython, `${server.origin}/sse`), LAST_LEGACY);
    });
    it(`through its redirect of a trailing slash, from ${runtime}`, async () => {
      assert.equal(await run(tourPython, `${server.origin}/mcp/`, { headers: { "x-api-key": "k" } }), MODERN);
    });
  }
});
