// Who may reach what `npm start` runs.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { after, test } from "node:test";
import { listenOnLoopback } from "../../www/server/loopback.mjs";
import { startSite } from "../../www/server/site.mjs";

const site = await startSite();
after(site.stop);

async function send(url, options) {
  const [response] = await once(request(url, options).end(), "response");
  return response.resume();
}

test("the example servers accept the page's origin and no other", async () => {
  for (const url of Object.values(site.examples)) {
    const allowed = await send(url, { method: "OPTIONS", headers: { origin: site.origin } });
    assert.equal(allowed.headers["access-control-allow-origin"], site.origin);
    for (const origin of ["https://evil.example", "null", `${site.origin}0`, new URL(url).origin]) {
      for (const method of ["OPTIONS", "POST", "GET"]) {
        assert.equal((await send(url, { method, headers: { origin } })).statusCode, 403);
      }
    }
  }
});

test("no server answers to another host name, and localhost is sent to the page's origin", async () => {
  const { port } = new URL(site.origin);
  for (const url of [site.origin, ...Object.values(site.examples)]) {
    assert.equal(
      (await send(url, { headers: { host: `evil.example:${new URL(url).port}` } })).statusCode,
      403,
    );
  }
  const { statusCode, headers } = await send(site.origin, { headers: { host: `localhost:${port}` } });
  assert.deepEqual([statusCode, headers.location], [307, `${site.origin}/`]);
});

test("only the site's files are served, and the sandbox has an origin of its own", async () => {
  for (const path of ["/../package.json", "/%2e%2e/package.json", "//", "/src/main.tsx"]) {
    assert.equal((await send(site.origin, { path })).statusCode, 404);
  }
  const { sandboxUrl } = await (await fetch(`${site.origin}/config.json`)).json();
  assert.notEqual(new URL(sandboxUrl).origin, site.origin);
  assert.equal((await send(sandboxUrl)).headers["content-security-policy"], `frame-ancestors ${site.origin}`);
});

test("a port that is taken gives way to a free one", async (t) => {
  const second = await listenOnLoopback(
    (_, response) => response.end("second"),
    Number(new URL(site.origin).port),
  );
  t.after(second.stop);
  assert.equal(await (await fetch(second.origin)).text(), "second");
});
