// What restarts a timeout, and what the server is told when a call is given up.
import assert from "node:assert/strict";
import { echoResult, otherTools } from "./mock/features.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  READS,
  STREAMABLE,
  scenario,
  sends,
  sleep,
  textOf,
  theme,
  until,
  WITH_SESSIONS,
  works,
} from "./scenario.mjs";

const TIMEOUT = 2500;

/** Does `step` every 100 ms, for longer than TIMEOUT, and then answers. */
const slowly = (step, steps = 32) =>
  otherTools(async (x) => {
    x.startStream();
    for (let index = 1; index <= steps && (x.open || x.hasOwnSession); index++)
      await sleep(100, step(x, index));
    x.finish(echoResult(x));
  });

async function serverIsTold(server, wire) {
  await until(() => !server.stillOpen("tools/call"));
  if (wire === "modern") return assert.equal(server.count("notifications/cancelled"), 0);
  await until(() => server.count("notifications/cancelled"));
  assert.deepEqual(
    server.seen("notifications/cancelled").map((x) => x.params.requestId),
    [server.seen("tools/call")[0].id],
  );
}

theme("a slow call", () => {
  scenario(
    "is kept alive by progress that nobody hears",
    EVERY_WIRE,
    slowly((x, step) => x.progress(step)),
    async ({ open }) => {
      assert.equal(textOf(await call(await open(), "slow", { timeout: TIMEOUT })), "slow");
    },
  );

  scenario(
    "is not kept alive by another call's progress",
    EVERY_WIRE,
    slowly((x, step) => x.params.name === "busy" && x.progress(step)),
    async ({ open }) => {
      const client = await open();
      await Promise.all([call(client, "busy"), fails(call(client, "quiet", { timeout: 500 }), "timeout")]);
    },
  );

  async function trickles(x) {
    x.res.writeHead(200, { "content-type": "application/json" });
    for (let index = 0; index < 32; index++) await sleep(100, x.write(" "));
    x.res.end(JSON.stringify(x.envelope(echoResult(x))));
  }
  scenario("is kept alive by a download that goes on", STREAMABLE, otherTools(trickles), async ({ open }) => {
    assert.equal(textOf(await call(await open(), "slow", { timeout: TIMEOUT })), "slow");
  });

  scenario("has a token of its own, beside the app's _meta", EVERY_WIRE, {}, async ({ open, server }) => {
    const client = await open();
    const params = Object.freeze({ name: "echo", _meta: Object.freeze({ "app/trace": 1 }) });
    await Promise.all([
      client.callTool(params),
      client.callTool(params),
      READS["resources/read"](client),
      READS["prompts/get"](client),
    ]);
    const metas = ["tools/call", "resources/read", "prompts/get"]
      .flatMap(server.seen)
      .map((x) => x.params._meta);
    assert.equal(
      new Set(metas.map((meta) => meta?.progressToken).filter((token) => token !== undefined)).size,
      4,
    );
    assert.equal(metas[0]["app/trace"], 1);
  });

  const late = (x) =>
    x
      .startStream()
      .event(x.envelope(echoResult(x)))
      .progress(1)
      .end();
  scenario("hears no progress after its result", EVERY_WIRE, otherTools(late), async ({ open }) => {
    const [client, steps] = [await open(), []];
    await call(client, "slow", { onProgress: (step) => steps.push(step) });
    await works(client);
    assert.deepEqual(steps, []);
  });

  for (const timeout of [Number.POSITIVE_INFINITY, 2 ** 31, 2 ** 53]) {
    scenario(
      `may have a timeout of ${timeout}`,
      ["modern"],
      slowly(() => {}, 2),
      async ({ open }) => call(await open(), "slow", { timeout }),
    );
  }
});

const STALLS = {
  "before the headers": () => {},
  "on a stream": (x) => x.startStream(),
};

theme("a call that is given up", () => {
  for (const [name, stall] of Object.entries(STALLS)) {
    scenario(
      `after a timeout ${name} is cancelled`,
      EVERY_WIRE,
      otherTools(stall),
      async ({ open, server, wire }) => {
        const client = await open();
        await fails(call(client, "slow", { timeout: TIMEOUT }), "timeout");
        await serverIsTold(server, wire);
        await works(client);
        assert.equal(sends(server, "slow"), 1);
      },
    );

    for (const reason of [new RangeError("mine"), "a string", null]) {
      scenario(
        `by an abort ${name} rejects with ${reason}`,
        EVERY_WIRE,
        otherTools(stall),
        async ({ open, server, wire }) => {
          const [client, controller] = [await open(), new AbortController()];
          const aborted = assert.rejects(
            call(client, "slow", { signal: controller.signal }),
            (thrown) => thrown === reason,
          );
          await until(() => sends(server, "slow"));
          controller.abort(reason);
          await aborted;
          await serverIsTold(server, wire);
          await works(client);
        },
      );
    }
  }

  scenario("before it starts is never sent", EVERY_WIRE, {}, async ({ open, server }) => {
    const client = await open();
    await assert.rejects(call(client, "pay", { signal: AbortSignal.abort() }), { name: "AbortError" });
    await works(client);
    assert.equal(sends(server, "pay") + server.count("notifications/cancelled"), 0);
  });

  scenario("after its result is not cancelled", WITH_SESSIONS, {}, async ({ open, server }) => {
    const [client, controller] = [await open(), new AbortController()];
    await call(client, "echo", { signal: controller.signal });
    controller.abort();
    await works(client);
    assert.equal(server.count("notifications/cancelled"), 0);
  });

  scenario(
    "leaves a list that another caller also wants",
    EVERY_WIRE,
    { on: { "tools/list": (x, server) => sleep(200).then(() => server.serve(x)) } },
    async ({ open }) => {
      const client = await open();
      const aborted = assert.rejects(client.listTools({}, { signal: AbortSignal.timeout(50) }), {
        name: "TimeoutError",
      });
      assert.equal((await client.listTools()).tools.length, 1);
      await aborted;
    },
  );
});
