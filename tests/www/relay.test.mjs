import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { test } from "node:test";
import tls from "node:tls";
import { mayRelay } from "../../www/server/relay.mjs";
import { says, servePlain } from "./support/plain-server.mjs";
import {
  addServer,
  button,
  callCard,
  explore,
  PHONE,
  reload,
  sees,
  serverCard,
  useSite,
} from "./support/site.mjs";

const { open, origin } = await useSite();

test("a server without CORS is reached through the relay, once the user has chosen that", async (t) => {
  const server = await servePlain(t, { greet: says("Hello from afar") }, { cors: false });
  const page = await open(t);
  const relayed = [];
  page.on("request", (request) => request.url().startsWith(`${origin}/relay`) && relayed.push(request));
  await addServer(page, "closed", server.url);
  const card = serverCard(page, "closed");
  await sees(card.getByRole("alert"), "does not let this page use it (CORS)");
  assert.deepEqual(relayed, []);
  await button(card, "Use the relay").click();
  await sees(card, "1 tool");

  await reload(page);
  await explore(page, "Tools", "greet");
  await button(page, "Run").click();
  await sees(callCard(page, "greet"), "Hello from afar");
  const targets = relayed.map((request) => request.headers()["mcp-relay-url"]);
  assert.deepEqual([...new Set(targets)], [server.url]);
});

test("an https server is reached through the relay, but only if the relay trusts its certificate", async (t) => {
  const request =
    "req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  const pem = execFileSync("openssl", request.split(" "), { encoding: "utf8", stdio: "pipe" });
  const plain = await servePlain(t, { greet: says("Hello over TLS") }, { cors: false });
  const secure = createServer({ key: pem, cert: pem }, plain.handle).listen(0, "127.0.0.1");
  t.after(() => secure.close().closeAllConnections());
  await once(secure, "listening");
  const page = await open(t, { ...PHONE, ignoreHTTPSErrors: true });
  await addServer(page, "secure", `https://127.0.0.1:${secure.address().port}/mcp`);
  const card = serverCard(page, "secure");
  await sees(card.getByRole("alert"), "(CORS)");
  // The browser goes on trying by itself, and only it says where a request comes from.
  let relayed = 0;
  secure.on("request", ({ headers }) => {
    if (!headers["sec-fetch-site"]) relayed++;
  });
  await button(card, "Use the relay").click();
  await sees(card.getByRole("alert"), "does not trust its certificate");
  assert.equal(relayed, 0);

  const trusted = tls.getCACertificates();
  t.after(() => tls.setDefaultCACertificates(trusted));
  tls.setDefaultCACertificates([pem.slice(pem.indexOf("-----BEGIN CERTIFICATE"))]);
  await reload(page);
  await explore(page, "Tools", "greet");
  await button(page, "Run").click();
  await sees(callCard(page, "greet"), "Hello over TLS");
  assert.ok(relayed > 0);
});

test("the relay serves this page alone", async (t) => {
  const server = await servePlain(t, {}, { cors: false });
  const ping = (headers, query = `?server=${server.origin}`) =>
    fetch(`${origin}/relay${query}`, {
      method: "POST",
      headers: { "mcp-relay-url": server.url, "mcp-relay-method": "POST", ...headers },
      body: '{"jsonrpc":"2.0","id":1,"method":"ping"}',
    });
  assert.equal((await ping({ origin: server.origin })).status, 403);
  assert.equal((await ping({ origin }, "")).status, 403);
  assert.deepEqual(server.methods, []);
  assert.equal((await ping({ origin })).status, 200);
  assert.deepEqual(server.methods, ["ping"]);
});

test("a server can lead the relay to a public site, and not into the user's network", () => {
  const rows = [
    ["http://nas.lan:8000", "http://nas.lan:8000/mcp", true],
    ["https://example.com", "https://login.example.org/token", true],
    ["http://127.0.0.1:1", "http://localhost:2/token", true],
    ["https://example.com", "http://example.org/", false],
    ["https://example.com", "http://127.0.0.1:2/", false],
    ["https://example.com", "https://192.168.0.1/", false],
    ["https://example.com", "https://[::1]/", false],
    ["https://example.com", "https://printer.local/", false],
    ["https://example.com", "https://localhost./", false],
    ["http://127.0.0.1:1", "http://nas.lan/", false],
  ];
  for (const [server, target, expected] of rows)
    assert.equal(mayRelay(new URL(server), new URL(target)), expected, `${server} to ${target}`);
});
