// Grafana's server, on the Go SDK, before a mock Grafana.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, describe, it } from "node:test";
import { stdio } from "mcp-wasm-client/node";
import { ensureMcpGrafana } from "../../scripts/lib/toolchain.mjs";
import { ERAS, MODERN } from "../servers/revisions.mjs";
import { listen } from "../support/listen.mjs";
import { collect, failure, textOf, until } from "./support/helpers.mjs";
import { connected } from "./support/session.mjs";

const DASHBOARD = { uid: "kiln", title: "Kiln températures", type: "dash-db" };
const grafana = await listen((request, response) => {
  const isSearch = request.url.startsWith("/api/search");
  response.writeHead(isSearch ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify(isSearch ? [DASHBOARD] : { message: "Not found" }));
});
after(() => grafana.stop());

const BINARY = ensureMcpGrafana();
const program = (...args) => ({
  command: BINARY,
  args: ["--usage-stats=disabled", ...args],
  env: { GRAFANA_URL: grafana.origin, DO_NOT_TRACK: "1" },
});

/** Serves one of its HTTP transports until the test ends or `stop()` is called. */
async function serve(t, transport, origin) {
  const { command, args, env } = program("-t", transport, "--address", new URL(origin).host);
  // In a process group of its own, because a launcher may stand before the binary.
  const child = spawn(command, args, { env, stdio: "ignore", detached: true });
  const exited = once(child, "exit");
  const stop = () =>
    child.exitCode === null && !child.signalCode && process.kill(-child.pid, "SIGKILL") && exited;
  t.after(stop);
  await until(() => fetch(`${origin}/healthz`).catch(() => false));
  return stop;
}

async function freeOrigin() {
  const { origin, stop } = await listen();
  stop();
  return origin;
}

const search = async (client) =>
  assert.match(
    textOf(await client.callTool({ name: "search_dashboards", arguments: { query: "kiln" } })),
    /Kiln températures/,
  );

async function tour(client) {
  const warnings = collect(client, "warning");
  collect(client, "toolsChanged");
  assert.equal(client.serverInfo.name, "mcp-grafana");
  assert.ok((await client.listTools()).tools.length > 30);
  await Promise.all(Array.from({ length: 10 }, () => search(client)));
  assert.equal(
    (await client.callTool({ name: "get_dashboard_by_uid", arguments: { uid: "none" } })).isError,
    true,
  );
  await failure(client.callTool({ name: "no_such_tool" }), "rpc");
  assert.deepEqual((await client.listPrompts()).prompts, []);
  await client.listResourceTemplates();
  await client.ping();
  // Over HTTP it has no sessions, and so no GET stream.
  assert.deepEqual(warnings.map(String), []);
}

for (const revision of ERAS) {
  const protocolVersion = revision === MODERN ? undefined : revision;
  describe(revision, () => {
    it("over stdio", async (t) => {
      const client = await connected(t, stdio(program()), { protocolVersion });
      assert.equal(client.protocolVersion, revision);
      await tour(client);
    });

    it("over Streamable HTTP, and from a snapshot after a restart", async (t) => {
      const origin = await freeOrigin();
      const stop = await serve(t, "streamable-http", origin);
      const client = await connected(t, `${origin}/mcp`, { protocolVersion });
      assert.equal(client.protocolVersion, revision);
      await tour(client);
      const resume = client.snapshot();
      await stop();
      await serve(t, "streamable-http", origin);
      await search(client);
      await search(await connected(t, `${origin}/mcp`, { protocolVersion, resume }));
    });
  });
}

it("over HTTP+SSE", async (t) => {
  const origin = await freeOrigin();
  await serve(t, "sse", origin);
  await tour(await connected(t, `${origin}/sse`));
});
