// The app's own functions, as a server.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import { test } from "node:test";
import { McpError } from "mcp-wasm-client";
import { deferred, fakeServer, hostOf, namesOf, run, said, tool } from "./support.mjs";

const numbers = { type: "object", properties: { a: { type: "number" } }, required: ["a"] };
const appOf = (functions, rest) => ({ app: { functions, ...rest } });

test("a function's calls are validated, approved and audited beside a server's", async (t) => {
  const ran = [];
  const execute = ({ a }, { id }) => {
    ran.push(id);
    return `${a * 2}`;
  };
  const servers = { ...appOf({ double: { inputSchema: numbers, execute } }), s: fakeServer([tool("t")]) };
  const { host, audit } = await hostOf(t, servers, { approve: (call) => call.arguments.a !== 13 });
  assert.deepEqual((await namesOf(host)).slice(0, 2), ["app__double", "s__t"]);
  const calls = [["app__double", { a: 2 }], ["app__double", {}], ["app__double", { a: 13 }], ["s__t"]];
  assert.match((await run(host, calls)).join("\n"), /^4\n.*Invalid arguments.*\n.*denied.*\nt {}$/);
  assert.deepEqual(ran, ["c0"]);
  assert.deepEqual(Object.fromEntries(audit.map(({ id, outcome }) => [id, outcome])), {
    c0: "ok",
    c1: "invalid-arguments",
    c2: "denied",
    c3: "ok",
  });
  assert.equal(host.client("app"), undefined);
});

test("what a function returns or throws becomes its result", async (t) => {
  const functions = {
    result: { execute: async () => said("done") },
    data: { outputSchema: numbers, execute: () => ({ structuredContent: { a: 1 } }) },
    wrong: { outputSchema: numbers, execute: () => ({ content: [], structuredContent: { a: "1" } }) },
    throws: { execute: () => assert.fail("no paper") },
    refuses: { execute: () => Promise.reject(new McpError("denied", "Not this one.")) },
    nothing: { execute() {} },
  };
  const { host, audit } = await hostOf(t, appOf(functions));
  const call = (name) => host.callTool({ server: "app", name });
  assert.deepEqual(await call("result"), said("done"));
  assert.deepEqual(await call("data"), { content: [], structuredContent: { a: 1 } });
  await assert.rejects(call("wrong"), {
    kind: "validation",
    message: /structuredContent\/a/,
    mayHaveRun: true,
  });
  assert.deepEqual(await call("throws"), { ...said("no paper"), isError: true });
  await assert.rejects(call("refuses"), { kind: "denied", message: "Not this one." });
  assert.equal(audit.at(-1).outcome, "denied");
  await assert.rejects(call("nothing"), { kind: "usage", message: /has run/ });
});

test("a function without execute fails its server with the cause", async (t) => {
  const { host } = await hostOf(t, appOf({ f: { run() {} } }));
  assert.match(host.servers()[0].error.message, /function f needs execute/);
});

test("a function is told of a stop, a timeout and the host's closing, and may have run", async (t) => {
  let started;
  const execute = (_, { signal }) => {
    started.resolve({ aborted: once(signal, "abort") });
    return new Promise(() => {});
  };
  const { host } = await hostOf(t, appOf({ wait: { execute } }));
  let latest;
  for (const [timeout, end] of [
    [undefined, () => latest.cancel()],
    [20, () => {}],
    [undefined, () => host.close()],
  ]) {
    started = deferred();
    const call = host.callTool(
      { server: "app", name: "wait" },
      { timeout, onCall: (state) => (latest = state) },
    );
    const failed = assert.rejects(call, { mayHaveRun: true, message: /may have run/ });
    const { aborted } = await started.promise;
    end();
    await Promise.all([failed, aborted]);
  }
});

test("a call that a function makes belongs to its turn, and ends with it", async (t) => {
  const user = new AsyncLocalStorage();
  const [asked, reached, left] = [[], deferred(), deferred()];
  const server = fakeServer([tool("quick"), tool("slow"), tool("off")], {
    "tools/call": ({ name }) => (name === "quick" ? said("quick") : new Promise(reached.resolve)),
  });
  async function execute(_, { callTool }) {
    const outside = (modelName) => user.exit(() => callTool({ modelName, arguments: "{}" }));
    await assert.rejects(outside("s__off"), /Unknown tool/);
    const result = await outside("s__quick");
    outside("s__slow").catch(left.resolve);
    await reached.promise;
    return result;
  }
  const { host, audit } = await hostOf(t, {
    ...appOf({ f: { execute } }),
    s: { ...server, excludeTools: ["off"] },
  });
  const approve = (call, { parent }) => asked.push([call.tool.name, parent, user.getStore()]) > 0;
  assert.deepEqual(await user.run("ann", () => run(host, [["app__f"]], { approve })), ["quick"]);
  assert.equal((await left.promise).mayHaveRun, true);
  assert.deepEqual(asked, [
    ["f", undefined, "ann"],
    ["quick", "c0", "ann"],
    ["slow", "c0", "ann"],
  ]);
  assert.deepEqual(
    audit.filter(({ parent }) => parent === "c0").map(({ outcome }) => outcome),
    ["unknown-tool", "ok", "cancelled"],
  );
});
