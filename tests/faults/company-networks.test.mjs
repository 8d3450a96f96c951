// A proxy, a private certificate authority and a load balancer: the error names the way on, and that way works.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { connect as dial } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createServer as createTlsServer } from "node:tls";
import { promisify } from "node:util";
import makeFetchCookie from "fetch-cookie";
import { connect } from "mcp-wasm-client";
import { stdio } from "mcp-wasm-client/node";
import { modern } from "./mock/modern.mjs";
import { fails, scenario, WITH_SESSIONS, works } from "./scenario.mjs";

const run = promisify(execFile);

/** Node reads these settings when it starts, so the app is a process of its own. */
async function appSays(url, env) {
  const app = `import { connect } from "mcp-wasm-client";
    console.log(await connect(process.argv[1]).then(() => "connected", (error) => error.message));
    process.exit();`;
  const options = { env, cwd: import.meta.dirname };
  return (await run(process.execPath, ["--input-type=module", "-e", app, url], options)).stdout.trim();
}

async function portOf(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return server.address().port;
}

/** Gives a function that joins a socket to a mock. */
async function tunnelToMock(t) {
  const server = await modern();
  t.after(() => server.stop());
  return (socket) => {
    const upstream = dial(new URL(server.url).port, "127.0.0.1");
    for (const end of [socket, upstream]) end.on("error", () => {});
    socket.pipe(upstream).pipe(socket);
  };
}

test("a proxy that is set and not used is named, without its password", async (t) => {
  const tunnel = await tunnelToMock(t);
  const firewall = createServer().on("connection", (socket) => socket.resetAndDestroy());
  const proxy = createServer().on("connect", (_, socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    tunnel(socket);
  });
  const url = `http://127.0.0.1:${await portOf(t, firewall)}/mcp`;
  const env = { HTTP_PROXY: `http://me:hunter2@127.0.0.1:${await portOf(t, proxy)}` };
  const message = await appSays(url, env);
  assert.match(message, /HTTP_PROXY is set.*NODE_USE_ENV_PROXY=1/);
  assert.doesNotMatch(message, /hunter2/);
  assert.doesNotMatch(await appSays(url, {}), /PROXY/);
  assert.equal(await appSays(url, { ...env, NODE_USE_ENV_PROXY: "1" }), "connected");
});

test("a certificate that is not trusted leads to NODE_EXTRA_CA_CERTS", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "authority-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const request =
    "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=mock -addext subjectAltName=IP:127.0.0.1";
  await run("openssl", [...request.split(" "), "-keyout", key, "-out", cert]);
  const server = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, await tunnelToMock(t));
  const url = `https://127.0.0.1:${await portOf(t, server)}/mcp`;
  assert.match(await appSays(url, {}), /does not trust.*NODE_EXTRA_CA_CERTS/);
  assert.equal(await appSays(url, { NODE_EXTRA_CA_CERTS: cert }), "connected");
});

const balancer = {
  intercept(x, proceed) {
    x.res.setHeader("set-cookie", "replica=1; Path=/; HttpOnly");
    const isInSession = x.sessionId || (x.verb === "POST" && x.path !== "/mcp");
    return isInSession && x.headers.cookie !== "replica=1"
      ? x.fail(-32001, "Session not found", 404)
      : proceed(x);
  },
};
scenario(
  "a session that is pinned by a cookie leads to a fetch that keeps it",
  WITH_SESSIONS,
  balancer,
  async ({ open }) => {
    await fails(open().then(works), "rpc", /Session not found.*cookie.*fetch-cookie/);
    await works(await open({ fetch: makeFetchCookie(fetch) }));
  },
);

test("a local server gets the network's variables, but not a proxy's password", async (t) => {
  const passed = {
    https_proxy: "http://proxy.example:3128",
    NODE_EXTRA_CA_CERTS: "/ca.pem",
    SSL_CERT_FILE: "/ca.pem",
  };
  const before = process.env;
  process.env = { ...passed, HTTP_PROXY: "http://me:hunter2@proxy.example:3128" };
  t.after(() => (process.env = before));
  async function started(env) {
    const args = ["-e", "console.error(JSON.stringify(process.env))"];
    const { message } = await fails(connect(stdio({ command: process.execPath, args, env })), "closed");
    return { message, variables: JSON.parse(message.split("\n").at(-1)) };
  }
  const { message, variables } = await started();
  assert.partialDeepStrictEqual(variables, passed);
  assert.match(message, /not given HTTP_PROXY/);
  assert.doesNotMatch(message, /hunter2/);
  const own = await started({ HTTPS_PROXY: "http://other.example", HTTP_PROXY: "" });
  assert.equal(own.variables.https_proxy, undefined);
  assert.doesNotMatch(own.message, /not given/);
});
