// Values that throw when they are touched, wherever an app can put one. An exception that passed through wasm
// would skip Rust's destructors, or end every client in the process.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { connect } from "mcp-wasm-client";
import { CAPABILITIES, echoResult, SERVER_INFO, tool } from "./mock/features.mjs";
import { FILLED, FORM, LINK, SAMPLED, SAMPLING } from "./mock/requests.mjs";
import { call, inTime, sleep, works } from "./scenario.mjs";

const refuse = () => {
  throw new Error("untouchable");
};
const TRAPS = new Proxy({}, { get: () => refuse });
// A promise looks at `then` before it passes a value on.
const TRAPS_BUT_THEN = new Proxy({}, { get: () => (_, key) => (key === "then" ? undefined : refuse()) });
function revoked(target) {
  const { proxy, revoke } = Proxy.revocable(target, {});
  revoke();
  return proxy;
}
const SPOILED = {
  "a revoked proxy": () => revoked({}),
  "a revoked function": () => revoked(() => {}),
  "an object that throws": () => new Proxy({}, TRAPS_BUT_THEN),
  "an array that throws": () => new Proxy([], TRAPS_BUT_THEN),
  "a function that throws": () => new Proxy(() => {}, TRAPS),
  "an object with no text": () => Object.create(null),
  "a symbol": () => Symbol("spoiled"),
  "a BigInt": () => 1n,
};

/** Copies of `value`, each with one part spoiled or behind a getter that throws, and that part's path. */
function* variants(value, path = "") {
  for (const [name, make] of Object.entries(SPOILED)) yield [`${path} as ${name}`, make()];
  if (typeof value !== "object" || value === null) return;
  const copy = () => (Array.isArray(value) ? [...value] : { ...value });
  for (const key of Object.keys(value)) {
    yield [`${path}.${key} as a getter`, Object.defineProperty(copy(), key, { get: refuse })];
    for (const [where, part] of variants(value[key], `${path}.${key}`))
      yield [where, Object.assign(copy(), { [key]: part })];
  }
}

const RESULTS = {
  initialize: () => ({ protocolVersion: "2025-11-25", capabilities: CAPABILITIES, serverInfo: SERVER_INFO }),
  "tools/list": () => ({ tools: [tool("echo")] }),
  "tools/call": echoResult,
  ping: () => ({}),
};
function answer(message) {
  const result = RESULTS[message.method]?.(message);
  return { jsonrpc: "2.0", id: message.id, ...(result ? { result } : { error: { code: -32601 } }) };
}

/** A server in memory. `on` maps a method to a function that gives the messages to deliver. */
function transport(on = {}) {
  return {
    start() {},
    close() {},
    send(message) {
      if (message.id === undefined || !message.method) return;
      const replies = on[message.method]?.(message) ?? [answer(message)];
      for (const reply of replies) setImmediate(() => this.onmessage(reply));
    },
  };
}

const URL = "http://127.0.0.1/mcp";
function fakeFetch(_, { body }) {
  const message = JSON.parse(body ?? "{}");
  return message.id === undefined ? new Response(null, { status: 202 }) : Response.json(answer(message));
}

const bystander = await connect(transport());
after(() => bystander.close());

/** The outcome may be anything but a hang or an internal error, and the client must close. */
async function survives(where, server, options, act = (client) => call(client, "echo")) {
  const check = (error) => {
    let kind;
    try {
      kind = error.kind;
    } catch {}
    assert.notEqual(kind, "internal", where);
  };
  const settle = (promise) => inTime(promise.catch(check), where);
  const client = await settle(connect(server, options));
  if (client) {
    client.on("warning", check);
    await settle((async () => void (await act(client)))());
    await inTime(client.close(), `close() with ${where}`);
  }
  await works(bystander);
}

const each = (name, value, run) =>
  test(name, async () => {
    const failures = [];
    for (const [where, spoiled] of variants(value))
      await run(where, spoiled).catch((error) => failures.push(error.message.split("\n")[0]));
    assert.deepEqual(failures, []);
  });
const signal = () => ({ aborted: false, reason: "none", addEventListener() {}, removeEventListener() {} });
const BRIEF = { timeout: 40 };

describe("a spoiled value harms no other client", () => {
  const options = {
    clientInfo: { name: "app", version: "1" },
    protocolVersion: "2025-11-25",
    timeout: 1000,
    keepAliveMs: 1000,
    signal: signal(),
    limits: { maxDepth: 20 },
    extensions: { a: {} },
    headers: { a: "b" },
    fetch: fakeFetch,
    credentials: "omit",
    auth: { token: () => "t", onUnauthorized() {}, onResponse() {} },
    onSampling() {},
    samplingTools: true,
    roots: [{ uri: "file:///a" }],
    handlers: { "acme/x"() {} },
    on: { message() {}, warning() {} },
    intercept: (request, next) => next(request),
    resume: { version: 1, protocolVersion: "2025-11-25" },
    unknown: 1,
  };
  // Without its `fetch`, a client must not reach the network.
  each("in connect()'s options", options, (where, spoiled) =>
    survives(where, where.startsWith(".fetch") || where.startsWith(" as") ? transport() : URL, spoiled),
  );

  const callOptions = {
    signal: signal(),
    timeout: 1000,
    headers: [["a", "b"]],
    tag: 1,
    onProgress() {},
    odd: 1,
  };
  each("in a call's options", callOptions, (where, spoiled) =>
    survives(where, URL, { fetch: fakeFetch }, (client) => call(client, "echo", spoiled)),
  );

  each("in a signal that has been aborted", { ...signal(), aborted: true }, (where, spoiled) =>
    survives(where, transport(), {}, (client) => call(client, "echo", { signal: spoiled })),
  );

  each("in params", { name: "echo", arguments: { list: [1] }, _meta: { a: 1 } }, (where, spoiled) =>
    survives(where, transport(), {}, (client) => client.callTool(spoiled)),
  );

  each("as an argument of any other method", "", async (where, spoiled) => {
    for (const method of ["on", "setRoots", "setLoggingLevel", "request", "resumeTask", "listTools", "close"])
      await survives(`${method}(${where})`, transport(), {}, (client) => client[method](spoiled, spoiled));
  });

  const members = {
    ...transport(),
    onmessage() {},
    onclose() {},
    setProtocolVersion() {},
    hasPerRequestStream: false,
  };
  each("in a transport", members, async (where, spoiled) => {
    await survives(where, spoiled, BRIEF);
    await survives(`a factory's ${where}`, () => spoiled, BRIEF);
  });

  each("when it is thrown", { message: "m", name: "n", code: 1, cause: 1 }, async (where, spoiled) => {
    const thrower = () => {
      throw spoiled;
    };
    for (const method of ["start", "send", "close", "setProtocolVersion"])
      await survives(`${method} throwing ${where}`, { ...transport(), [method]: thrower });
    for (const hook of [
      { fetch: thrower },
      { headers: thrower },
      { auth: { token: thrower } },
      { on: { message: thrower } },
    ])
      await survives(`${Object.keys(hook)} throwing ${where}`, URL, { fetch: fakeFetch, ...hook });
    const reporting = transport();
    await survives(`onerror with ${where}`, reporting, {}, () => reporting.onerror(spoiled));
    await survives(`abort with ${where}`, transport(), {}, (client) =>
      call(client, "echo", { signal: AbortSignal.abort(spoiled) }),
    );
    await survives(`a callback throwing ${where}`, askingFor(FORM), { onElicitForm: thrower }, callAndAnswer);
  });

  each("as what a function of the app's gives", { authorization: "a" }, async (where, spoiled) => {
    for (const hook of [
      { headers: () => spoiled },
      { auth: { token: () => spoiled } },
      { on: { message: () => spoiled } },
    ])
      await survives(`${Object.keys(hook)} giving ${where}`, URL, { fetch: fakeFetch, ...hook });
  });

  const chunk = { done: false, value: Buffer.from("{}") };
  const reader = { read: async () => ({ done: true }), cancel: async () => {}, releaseLock() {} };
  const response = {
    status: 200,
    type: "basic",
    url: URL,
    redirected: false,
    headers: { get: () => "application/json" },
    body: { getReader: () => reader, cancel: async () => {} },
  };
  const responding = (where, given) => survives(where, URL, { ...BRIEF, fetch: () => given });
  each("in a response", response, responding);
  each("in a response's reader", reader, (where, spoiled) =>
    responding(where, { ...response, body: { getReader: () => spoiled } }),
  );
  each("in a response's chunk", { ...chunk, value: "" }, (where, spoiled) => {
    const reads = [spoiled];
    const read = () => reads.pop() ?? { done: true };
    return responding(where, { ...response, body: { getReader: () => ({ ...reader, read }) } });
  });

  const askingFor = (request) =>
    transport({ "tools/call": (x) => [{ jsonrpc: "2.0", id: "q", ...request }, answer(x)] });
  const callAndAnswer = (client) => call(client, "echo").then(() => sleep(1));
  for (const [hook, request, given] of [
    ["onElicitForm", FORM, FILLED],
    ["onElicitUrl", LINK, { action: "accept" }],
    ["onSampling", SAMPLING, SAMPLED],
  ]) {
    each(`in the answer of ${hook}`, given, (where, spoiled) =>
      survives(where, askingFor(request), { [hook]: () => spoiled }, callAndAnswer),
    );
  }

  const MESSAGES = {
    "a result": (id) => ({ id, result: { content: [{ type: "text" }], structuredContent: {} } }),
    "an error": (id) => ({ id, error: { code: -32042, message: "m", data: { elicitations: [] } } }),
    "a request": () => ({ id: "q", method: "elicitation/create", params: { message: "m" } }),
    progress: (id) => ({ method: "notifications/progress", params: { progressToken: id } }),
    "a cancellation": () => ({ method: "notifications/cancelled", params: { requestId: 1 } }),
  };
  for (const [name, make] of Object.entries(MESSAGES)) {
    // The probe, the handshake and then the call.
    each(`in ${name} from a transport`, { jsonrpc: "2.0", ...make(3) }, (where, spoiled) =>
      survives(where, transport({ "tools/call": (x) => [spoiled, answer(x)] }), {
        onElicitForm: () => FILLED,
      }),
    );
  }
});
