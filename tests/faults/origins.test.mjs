// Redirects and endpoint events that point elsewhere.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { httpSse } from "./mock/http-sse.mjs";
import { legacy } from "./mock/legacy.mjs";
import { modern } from "./mock/modern.mjs";
import { startOrigin } from "./mock/origin.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  inTime,
  only,
  STREAMABLE,
  scenario,
  sends,
  theme,
  works,
} from "./scenario.mjs";

const SECRETS = {
  "a key": { headers: { "X-Api-Key": "secret" } },
  "a key from a function": { headers: async () => ({ "X-Api-Key": "secret" }) },
  "a token": { auth: { token: () => "secret" } },
};

theme("a redirect", () => {
  for (const [name, options] of Object.entries(SECRETS)) {
    for (const status of [302, 307, 308]) {
      test(`${status} to another origin is refused by connect() with ${name}`, async (t) => {
        const foreign = await modern();
        const server = await startOrigin((x) => x.send(status, { location: foreign.url }));
        t.after(() => [server.stop(), foreign.stop()]);
        await inTime(fails(connect(server.url, options), "http|network|protocol|denied", /redirect/i));
        assert.equal(foreign.log.length, 0);
      });
    }

    const intercept = only("tools/call", (x) => x.send(307, { location: x.server.elsewhere }));
    scenario(
      `to another origin is refused by a call with ${name}`,
      EVERY_WIRE,
      { intercept },
      async ({ open, server }) => {
        const foreign = await modern();
        server.elsewhere = foreign.url;
        await fails(call(await open(options), "pay"), "http|network|protocol|denied", /redirect/i).finally(
          foreign.stop,
        );
        assert.deepEqual([foreign.log.length, sends(server, "pay")], [0, 1]);
      },
    );

    const addsSlash = (x, proceed) => (x.path === "/mcp" ? x.send(307, { location: "/mcp/" }) : proceed(x));
    scenario(
      `within the origin is followed with ${name}`,
      EVERY_WIRE,
      { intercept: addsSlash },
      async ({ open, server }) => {
        await works(await open(options));
        assert.match(JSON.stringify(server.log.at(-1).headers), /secret/);
      },
    );
  }

  for (const start of [legacy, modern]) {
    test(`to another origin is followed when there is nothing to leak (${start.name})`, async (t) => {
      const foreign = await start();
      const server = await startOrigin((x) => x.send(308, { location: foreign.url }));
      t.after(() => [server.stop(), foreign.stop()]);
      const client = await inTime(connect(server.url));
      await works(client).finally(() => client.close());
    });
  }

  for (const options of [{}, SECRETS["a key"]]) {
    scenario(
      `in a circle ends, with ${JSON.stringify(options)}`,
      STREAMABLE,
      { intercept: (x) => x.send(307, { location: "/mcp" }) },
      ({ open }) => fails(open(options), "http|network|protocol|limit", /redirect/i),
    );
  }
});

theme("an endpoint event", () => {
  const SPELLINGS = {
    "in full": (url) => url,
    "without a scheme": (url) => url.replace("http:", ""),
    "with backslashes": (url) => url.replace("http://", "\\\\"),
    "after a tab": (url) => `\t${url}`,
  };
  for (const [spelling, endpoint] of Object.entries(SPELLINGS)) {
    for (const [name, options] of Object.entries(SECRETS)) {
      test(`that names another origin ${spelling} is refused with ${name}`, async (t) => {
        const server = await httpSse({ foreignEndpoint: true, endpoint });
        t.after(server.stop);
        await inTime(fails(connect(server.url, options), "http|protocol|denied", /origin/i));
        assert.equal(server.foreign.log.length, 0);
      });
    }
  }

  scenario("may be relative to the URL", ["sse"], { endpoint: (path) => path.slice(1) }, async ({ open }) =>
    works(await open()),
  );

  for (const address of ["http://[", "data:,hello", "javascript:void(0)"]) {
    scenario(`that names ${address} is refused`, ["sse"], { endpoint: () => address }, ({ open }) =>
      fails(open(), "protocol|http|denied", /endpoint|origin/i),
    );
  }
});
