// Before 2026, a server's request on a shared channel may be on account of any call that is waiting.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { textResult } from "./mock/features.mjs";
import { pipe } from "./mock/pipe.mjs";
import { FILLED, FORM } from "./mock/requests.mjs";
import { call, fails, inTime, sleep, until } from "./scenario.mjs";

/** Makes a call for each of `options`, and then has the server ask for a form, which stays open until `fill()`. */
async function askWhileWaiting(t, options) {
  const server = pipe("legacy", { "tools/call"() {} });
  const [asked, filled] = [Promise.withResolvers(), Promise.withResolvers()];
  const onElicitForm = (_, { signal }) => asked.resolve(signal) ?? filled.promise;
  const client = await connect(server.start, { onElicitForm });
  t.after(() => client.close());
  const endOf = (each) =>
    call(client, "slow", each).then(
      () => "done",
      ({ kind }) => kind ?? "aborted",
    );
  const endings = options.map(endOf);
  await until(() => server.count("tools/call") === options.length);
  const sent = server.seen("tools/call");
  sent[0].event({ id: "form", ...FORM });
  return { client, sent, endings, signal: await inTime(asked.promise), fill: () => filled.resolve(FILLED) };
}

test("it holds off the timeouts of the calls before it, and of no later one", async (t) => {
  const timeout = 1000;
  const { client, sent, endings, fill } = await askWhileWaiting(t, [{ timeout }, { timeout }]);
  await fails(inTime(call(client, "later", { timeout: 1.9 * timeout })), "timeout");
  fill();
  // Past the second ring of their timers, and within a timeout of the answer.
  await sleep(0.3 * timeout);
  sent[0].reply(textResult("done"));
  assert.deepEqual(await inTime(Promise.all(endings)), ["done", "timeout"]);
});

test("it is withdrawn once the last of them has been given up", async (t) => {
  const stops = [new AbortController(), new AbortController()];
  const options = [...stops.map(({ signal }) => ({ signal })), {}];
  const { client, sent, endings, signal } = await askWhileWaiting(t, options);
  call(client, "later").catch(() => {});
  stops[0].abort();
  sent[2].reply(textResult("done"));
  await Promise.all([endings[0], endings[2]]);
  await client.ping();
  assert.equal(signal.aborted, false);
  stops[1].abort();
  await until(() => signal.aborted);
});

test("it stays open after calls that succeed, since it may be about none of them", async (t) => {
  const { client, sent, endings, signal } = await askWhileWaiting(t, [{}, {}]);
  for (const each of sent) each.reply(textResult("done"));
  await Promise.all(endings);
  await client.ping();
  assert.equal(signal.aborted, false);
});
