// Which redirects are remembered, and that none leads from https to http.

import assert from "node:assert/strict";
import { connect } from "mcp-wasm-client";
import { modern } from "./mock/modern.mjs";
import { call, EVERY_WIRE, fails, STREAMABLE, scenario, theme, works } from "./scenario.mjs";

const moving = (status, location) => ({
  intercept: (x, proceed) => (x.path === "/mcp" ? x.send(status, { location }) : proceed(x)),
});
const KEYED = { headers: { "x-key": "k" } };
const CREDENTIALS = Object.entries({ "with credentials": KEYED, "without credentials": {} });
const SECURE = "https://mcp.test";

/** A `fetch` that takes https://mcp.test to the mock, as a TLS proxy would, and refuses any other origin. */
function proxied(server, urls = []) {
  return (url, init) => {
    urls.push(url);
    assert.ok(url.startsWith(`${SECURE}/`) && init.redirect === "manual", url);
    return fetch(url.replace(SECURE, server.origin), init);
  };
}

theme("redirects", () => {
  for (const [status, isKept] of [
    [301, true],
    [308, true],
    [307, false],
  ]) {
    for (const [name, options] of CREDENTIALS) {
      scenario(
        `${status} is ${isKept ? "" : "not "}remembered, ${name}`,
        STREAMABLE,
        moving(status, "/v2"),
        async ({ server, open }) => {
          const client = await open(options);
          const from = server.log.length;
          await works(client);
          assert.deepEqual(
            server.log.slice(from).map(({ path }) => path),
            isKept ? ["/v2"] : ["/mcp", "/v2"],
          );
        },
      );
    }
  }

  const leaving = { intercept: (x) => x.send(301, { location: x.server.successor.url }) };
  scenario(
    "to another origin is followed only with nothing that may hold a key",
    ["modern"],
    leaving,
    async ({ server, open }) => {
      server.successor = await modern();
      try {
        const addsKey = (url, init) =>
          fetch(url, { ...init, headers: { ...init.headers, authorization: "k" } });
        await fails(open({ fetch: addsKey }), "http", /never sent to another origin/);
        assert.deepEqual(server.successor.log, []);
        await works(await open());
      } finally {
        server.successor.stop();
      }
    },
  );

  const mixed = {
    intercept: (x, proceed) =>
      x.path === "/mcp"
        ? x.send(307, { location: "/a" })
        : x.path === "/a"
          ? x.send(308, { location: "/b" })
          : proceed(x),
  };
  scenario("308 behind a 307 is not remembered", STREAMABLE, mixed, async ({ server, open }) => {
    await works(await open(KEYED));
    assert.deepEqual(
      server.seen("tools/call").map(({ path }) => path),
      ["/mcp", "/a", "/b"],
    );
  });

  for (const [name, options] of CREDENTIALS) {
    for (const location of ["http://mcp.test/v2?a=1", "http://mcp.test:8000/v2?a=1"]) {
      scenario(
        `to ${location} keeps https, ${name}`,
        EVERY_WIRE,
        moving(307, location),
        async ({ server, open }) => {
          const urls = [];
          await works(await open({ ...options, fetch: proxied(server, urls) }, `${SECURE}/mcp`));
          assert.ok(urls.includes(`${SECURE}/v2?a=1`));
          assert.deepEqual(
            urls.filter((url) => !url.startsWith(SECURE)),
            [],
          );
        },
      );
    }

    scenario(
      `to http on another host is refused, ${name}`,
      ["modern"],
      moving(307, "http://other.test/mcp"),
      async ({ server }) => {
        const error = await fails(
          connect(`${SECURE}/mcp`, { ...options, fetch: proxied(server) }),
          "http",
          /not encrypted/,
        );
        assert.doesNotMatch(error.message, /connect to it/);
      },
    );
  }

  const done = { on: { "tools/call": (x) => x.send(302, { location: "/done" }) } };
  scenario("302 does not run a tool twice", STREAMABLE, done, async ({ server, open }) => {
    await fails(call(await open(KEYED), "pay"), "http");
    assert.equal(server.count("tools/call"), 1);
  });
});
