// What the Node tests share: a test that runs against each kind of mock, and a few assertions.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, McpError } from "mcp-wasm-client";
import { withRequestLog } from "./mock/explain.mjs";
import { httpSse } from "./mock/http-sse.mjs";
import { legacy } from "./mock/legacy.mjs";
import { modern } from "./mock/modern.mjs";

export { sleep };

const MOCKS = { legacy, modern, sse: httpSse };
export const EVERY_WIRE = Object.keys(MOCKS);
export const STREAMABLE = ["legacy", "modern"];
export const WITH_SESSIONS = ["legacy", "sse"];

// Below the client's timeout, so that a hang shows, and far above what a busy machine needs.
const PATIENCE_MS = 30_000;

/** Most of a test is waiting, so several run at once. */
export const theme = (name, define) => describe(name, { concurrency: 8 }, define);

/**
 * One test for each of `wires`. `script` goes to the mock. `body` gets the `server`, and `open(options)`,
 * which connects a client and collects its `warnings`.
 */
export function scenario(name, wires, script, body) {
  for (const wire of wires) {
    test(`${name} (${wire})`, async () => {
      const server = await MOCKS[wire](script);
      const clients = [];
      const warnings = [];
      async function open(options, url = server.url) {
        const client = await connect(url, options);
        client.on("warning", (warning) => warnings.push(warning));
        clients.push(client);
        return client;
      }
      try {
        await inTime(body({ server, open, warnings, wire }));
        assert.deepEqual(server.bugs, []);
      } catch (error) {
        throw withRequestLog(error, server);
      } finally {
        server.stop();
        await inTime(Promise.all(clients.map((client) => client.close())));
      }
    });
  }
}

export async function inTime(promise, what = "a promise") {
  const { promise: late, reject } = Promise.withResolvers();
  const timer = setTimeout(() => reject(new Error(`${what} never settled`)), PATIENCE_MS);
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
  }
}

export async function until(condition) {
  const deadline = performance.now() + PATIENCE_MS - 5000;
  while (!(await condition())) {
    assert.ok(performance.now() < deadline, `never came true: ${condition}`);
    await sleep(10);
  }
}

/** Asserts an `McpError` of one of the `kinds` ("a|b") whose message matches, and returns it. */
export async function fails(promise, kinds, pattern = /./) {
  const error = await promise.then(
    (value) => assert.fail(`resolved with ${JSON.stringify(value)?.slice(0, 200)}`),
    (reason) => reason,
  );
  assert.ok(error instanceof McpError, `not an McpError: ${error?.stack ?? error}`);
  assert.ok(kinds.split("|").includes(error.kind), `wanted ${kinds}, got ${error.kind}: ${error.message}`);
  assert.match(error.message, pattern);
  return error;
}

export const call = (client, name, options) => client.callTool({ name, arguments: { text: name } }, options);
export const textOf = (result) => result.content[0].text;
export const namesOf = (items) => items.map(({ name }) => name);

/** Asserts that a plain call works. */
export const works = async (client) => assert.equal(textOf(await call(client, "echo")), "echo");

/** How often the server was sent a call of the tool `name`. */
export const sends = (server, name) => server.seen("tools/call").filter((x) => x.params.name === name).length;

/** Collects the values of an event. */
export function heard(client, event) {
  const values = [];
  client.on(event, (value) => values.push(value));
  return values;
}

/** A handler that runs `handler` for the first `times` requests of its kind, and then behaves. */
export const atFirst =
  (handler, times = 1) =>
  (x, server) =>
    server.seen(x.kind).indexOf(x) < times ? handler(x, server) : server.serve(x);

/** An `intercept` that gives one kind of request to `handler`. */
export const only = (kind, handler) => (x, proceed) => (x.kind === kind ? handler(x, proceed) : proceed(x));

/** The calls that are safe to repeat, by method. */
export const READS = {
  "tools/list": (client, options) => client.listTools({}, options),
  "resources/list": (client, options) => client.listResources({}, options),
  "resources/templates/list": (client, options) => client.listResourceTemplates({}, options),
  "resources/read": (client, options) => client.readResource({ uri: "mock://note" }, options),
  "prompts/list": (client, options) => client.listPrompts({}, options),
  "prompts/get": (client, options) => client.getPrompt({ name: "greet" }, options),
  "completion/complete": (client, options) =>
    client.complete(
      { ref: { type: "ref/prompt", name: "greet" }, argument: { name: "a", value: "" } },
      options,
    ),
};
