// Small things that tests need, in Node and in a page.
import { assert } from "chai";
import { McpError } from "mcp-wasm-client";

const PATIENCE_MS = 20_000;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits until `condition` gives something truthy, and returns that. */
export async function until(condition) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`This never became true: ${condition}`);
    await pause(10);
  }
}

/** What a promise rejects with. */
export const rejection = (promise) =>
  promise.then(
    (value) => assert.fail(`Expected a rejection, but got ${JSON.stringify(value)}`),
    (reason) => reason,
  );

/** Expects an McpError of this kind whose message matches every pattern, and returns it. */
export async function failure(promise, kind, ...patterns) {
  const error = await rejection(promise);
  assert.instanceOf(error, McpError);
  assert.equal(error.kind, kind, error.message);
  for (const pattern of patterns) assert.match(error.message, pattern);
  return error;
}

export const textOf = (result) => result.content.map(({ text }) => text).join("\n");

/** Calls one of the test servers' tools, which answer with JSON in a text block. */
export const call = async (client, name, values, options) =>
  JSON.parse(textOf(await client.callTool({ name, arguments: values }, options)));

/** The values of an event, as they arrive. */
export function collect(client, event) {
  const values = [];
  client.on(event, (value) => values.push(value));
  return values;
}

/** Has the workshop announce an event until it is heard, since a listener's stream opens in the background. */
export const announceUntilHeard = (client, heard, announcement) => {
  const before = heard.length;
  return until(async () => {
    await call(client, "announce", announcement);
    return heard.length > before;
  });
};

export const SAMPLE = { role: "assistant", model: "test-model", content: { type: "text", text: "Paris" } };
export const samplingRequest = (more) => ({
  method: "sampling/createMessage",
  params: {
    messages: [{ role: "user", content: { type: "text", text: "The capital of France?" } }],
    maxTokens: 10,
    ...more,
  },
});
export const formRequest = (properties, required = []) => ({
  method: "elicitation/create",
  params: { message: "Fill this in.", requestedSchema: { type: "object", properties, required } },
});
