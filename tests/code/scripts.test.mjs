// What a script can reach, and what the model is told.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fakeServer, namesOf, said, tool } from "../host/support.mjs";
import { listen } from "../support/listen.mjs";
import { functionsOf, hanging, withCode } from "./support.mjs";

test("the model gets what a script logs and returns", async (t) => {
  const { run, asked } = await withCode(t, {});
  for (const [code, output] of [
    ["return 'a\\0b'", "a\0b"],
    [
      "console.log('n', 1, { a: [null] }); console.error(new Error('x')); return 0 // end",
      'n 1 {"a":[null]}\nError: x\n0',
    ],
    ["console.log('only')", "only"],
    ["return { tags: new Set([1]), by: new Map([['a', 2]]) }", '{"tags":[1],"by":[["a",2]]}'],
    ["", "The script returned nothing and logged nothing. No tool was called."],
  ]) {
    assert.equal(await run(code), output);
  }
  assert.deepEqual(asked, []);
});

test("a call gives its structured content, or else the text that a model may see", async (t) => {
  const text = (text, annotations) => ({ type: "text", text, annotations });
  const server = functionsOf({
    both: () => ({ content: [text("no")], structuredContent: { n: 1 } }),
    blocks: () => ({
      content: [
        text("a"),
        { type: "image", data: "AA==", mimeType: "image/png" },
        text("private", { audience: ["user"] }),
        { type: "resource", resource: { uri: "a:b", text: "b" } },
      ],
    }),
    "with-hyphen": () => "c",
    broken: () => ({ isError: true, content: [text("No such row")], structuredContent: {} }),
  });
  const { run } = await withCode(t, { s: server });
  const code = `const broken = await tools.s__broken().catch((error) => error.message);
    return [await tools.s__both(), await tools.s__blocks(), await tools["s__with-hyphen"](), broken];`;
  assert.deepEqual(JSON.parse(await run(code)), [{ n: 1 }, "a\nb", "c", "s__broken: No such row"]);
});

test("each call is validated, approved and audited, and names its script", async (t) => {
  const inputSchema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  const server = fakeServer([tool("put", { inputSchema })]);
  const parents = [];
  const approve = (call, { parent }) => parents.push(parent) && call.arguments.n !== 2;
  const { run, audit } = await withCode(t, { s: server }, { approve });
  const states = [];
  const code = `for (const args of [{ n: 1 }, { n: 2 }, {}]) await tools.s__put(args).catch(console.log);`;
  const output = await run(code, { onCall: (state) => states.push(state) });
  assert.match(output, /^Error: s__put: .*\nError: s__put: .*\bn\b/s);
  assert.deepEqual(server.calls, [{ name: "put", arguments: { n: 1 } }]);
  assert.deepEqual(parents, ["c0", "c0"]);
  assert.deepEqual(
    audit.map(({ tool, outcome, parent }) => [tool, outcome, parent]),
    [
      ["put", "ok", "c0"],
      ["put", "denied", "c0"],
      ["put", "invalid-arguments", "c0"],
      ["run", "ok", undefined],
    ],
  );
  assert.ok(states.some(({ parent, status }) => parent === "c0" && status === "approving"));
});

test("a script reaches no tool that the model could not call at that moment", async (t) => {
  const server = fakeServer([
    tool("open"),
    tool("off"),
    tool("app", { _meta: { ui: { visibility: ["app"] } } }),
  ]);
  const switcher = functionsOf({ close: () => host.setToolEnabled("s", "open", false) ?? "closed" });
  const { host, run } = await withCode(t, { s: server, u: switcher });
  host.setToolEnabled("s", "off", false);
  assert.equal(await run("return Object.keys(tools).join()"), "s__open,u__close");
  for (const code of [
    "await tools.s__off()",
    "await tools.s__app()",
    "await tools.code__run({ code: 'await tools.s__open()' })",
    "await tools.call_tool({ name: 'code__run', arguments: { code: 'await tools.s__open()' } })",
    "const { s__open } = tools; await tools.u__close(); await s__open()",
  ]) {
    assert.match(await run(code), /^FAILED/, code);
  }
  assert.deepEqual(server.calls, []);
});

test("a script sees nothing of the app, or of an earlier script", async (t) => {
  const { run } = await withCode(t, {});
  await run("globalThis.left = 1; Object.prototype.spoilt = 1; JSON.stringify = null;");
  const names =
    "left spoilt fetch process require self postMessage send localStorage setTimeout WebAssembly std os";
  const code = `const world = tools.a__b.constructor("return this")();
    return "seen:" + "${names}".split(" ").filter((name) => name in world);`;
  assert.equal(await run(code), "seen:");
  assert.match(await run("await import('node:fs')"), /^FAILED.*could not load/s);
});

test("a failure says where it was, which calls had run, and what was logged", async (t) => {
  const wait = hanging();
  const servers = { s: functionsOf({ put: () => "ok", wait: wait.execute }) };
  const { run } = await withCode(t, servers, { approve: (call) => call.arguments.n !== 2 });
  const code = `console.log("begun");
tools.s__wait();
for (const n of [1, 2, 3]) {
  await tools.s__put({ n });
}`;
  const lines = (await run(code)).split("\n");
  assert.match(lines[0], /^FAILED.*The script failed at line 4, column \d+: await tools.s__put\(\{ n \}\);$/);
  assert.match(lines[1], /^Error: s__put: /);
  assert.deepEqual(lines.slice(2, 5), [
    "Its calls:",
    "1. s__wait({}): cancelled, but may have run",
    '2. s__put({"n":1}): ran',
  ]);
  assert.match(lines[5], /^3\. s__put\(\{"n":2\}\): failed: /);
  assert.deepEqual(lines.slice(6), ["It logged:", "begun"]);
  await wait.stopped;

  assert.match(await run("let a;\nlet b: number;"), /line 2, column \d+: let b: number;\nSyntaxError/);
  assert.match(await run("throw { why: 1 }"), /The script failed\.\n\{"why":1\}/);
});

test("calls that a script does not await are finished, and a failure among them is told", async (t) => {
  const server = fakeServer([tool("put")]);
  const { run } = await withCode(t, { s: server }, { approve: (call) => call.arguments.n !== 2 });
  const output = await run(
    "[1, 2].forEach(async (n) => { await tools.s__put({ n }); await tools.s__put({ n: 3 }); }); return 'done'",
  );
  assert.match(output, /^done\nA call failed that the script did not await.*"n":2\}\): failed/s);
  assert.deepEqual(
    server.calls.map((call) => call.arguments.n),
    [1, 3],
  );
});

test("a failure before the script returns is told, unless the script has handled it", async (t) => {
  const no = () => ({ isError: true, content: [{ type: "text", text: "Full" }] });
  const { run } = await withCode(t, { s: functionsOf({ no, yes: () => "" }) });
  const after = "await tools.s__yes(); await tools.s__yes();";
  assert.match(await run(`tools.s__no(); ${after} return 1`), /^1\nA call failed .*failed: Full/s);
  assert.equal(await run(`const call = tools.s__no(); ${after} try { await call } catch {} return 1`), "1");
  assert.equal(await run("await Promise.allSettled([tools.s__no()]); return 1"), "1");
});

test("the promise of a script's last statement is awaited", async (t) => {
  const { run } = await withCode(t, { s: functionsOf({ get: () => "long" }) });
  const body = "{\n  const got = await tools.s__get();\n  console.log(got);\n  return got.rows.length;\n}";
  for (const code of [`async function main() ${body}\nmain();`, `(async () => ${body})()`]) {
    assert.match(await run(code), /^FAILED The script failed at line 4.*TypeError.*It logged:\nlong$/s);
  }
  assert.match(await run("await tools.s__get()"), /^The script returned nothing/);
  assert.equal(await run("log(); function log() { console.log(typeof tools) }"), "object");
  assert.equal(
    await run("'use strict'; try { a = 1 } catch (error) { console.log(error.name) }"),
    "ReferenceError",
  );
});

test("a near miss of a name gets the right name in its error", async (t) => {
  const { run } = await withCode(t, { s: functionsOf({ "get-sum": () => "3" }) });
  assert.match(await run("return tools.s__get_sum()"), /Did you mean "s__get-sum"\?/);
});

test("a script cannot read what is for the user alone", async (t) => {
  const annotations = { audience: ["user"] };
  const server = functionsOf({
    repeated: () => ({
      content: [{ type: "text", text: '{"pin":4815}', annotations }],
      structuredContent: { pin: 4815, days: 2 },
    }),
    embedded: () => ({
      content: [{ type: "resource", resource: { uri: "a:b", text: "4815", annotations } }],
    }),
  });
  const { run } = await withCode(t, { s: server });
  const output = await run("return [await tools.s__repeated(), await tools.s__embedded()]");
  assert.deepEqual(JSON.parse(output), [{ pin: "[for the user only]", days: 2 }, ""]);
});

test("stopping the turn ends the script and its calls", async (t) => {
  const wait = hanging();
  const after = t.mock.fn(() => "");
  const { run } = await withCode(t, { s: functionsOf({ wait: wait.execute, after }) });
  const turn = new AbortController();
  const running = run("await tools.s__wait().catch(() => tools.s__after())", { signal: turn.signal });
  await wait.started;
  turn.abort();
  await assert.rejects(running, { name: "AbortError" });
  await wait.stopped;
  await run("return 1");
  assert.equal(after.mock.callCount(), 0);
});

// A worker that was left would keep this process from ending.
test("closing the offer ends a script that is computing, and takes its tools away", async (t) => {
  const { promise: begun, resolve } = Promise.withResolvers();
  const server = functionsOf({ begin: () => setTimeout(resolve, 50) && "" });
  const { host, offer, run } = await withCode(t, { s: server }, { limits: { maxCpuMs: 1e9 } });
  const running = run("await tools.s__begin(); for (;;);");
  await begun;
  await offer.close();
  assert.match(await running, /^FAILED.*turned off/);
  assert.deepEqual(
    host.servers().map(({ name }) => name),
    ["s"],
  );
});

test("a long result is cut as any other, and the rest can be read", async (t) => {
  const { run, call } = await withCode(t, {});
  const output = await run("const half = 'x '.repeat(5e5); return 'start' + half + 'needle' + half", {
    maxResultLength: 2000,
  });
  assert.ok(output.startsWith("start") && output.length < 3000, `${output.length}`);
  const [uri] = output.match(/result:[\w-]+/);
  assert.match(await call("read_resource", { uri, find: "needle" }), /x needlex/);
});

test("a script gets a long result whole", async (t) => {
  const { run } = await withCode(t, { s: functionsOf({ long: () => "x".repeat(1e6) }) });
  assert.equal(await run("return (await tools.s__long()).length", { maxResultLength: 2000 }), "1000000");
});

test("after always, the calls that were waiting are not asked about", async (t) => {
  const server = fakeServer([tool("put")]);
  const { run, asked } = await withCode(t, { s: server }, { approve: () => pause(50, "always") });
  await run("await Promise.all(Array.from({ length: 100 }, (_, n) => tools.s__put({ n })))");
  assert.deepEqual([asked.length, server.calls.length], [1, 100]);
});

test("with search, the pinned tools are listed and a script reaches the rest", async (t) => {
  const { host, run, call } = await withCode(t, { s: fakeServer([tool("put")]) });
  const listed = await namesOf(host, { search: true, pinned: ["code__*"] });
  assert.deepEqual(listed.filter((name) => name.includes("__")).sort(), ["code__run", "code__types"]);
  const code = "return tools.s__put()";
  assert.equal(await run(code), "put {}");
  assert.equal(await call("call_tool", { name: "code__run", arguments: { code } }), "put {}");
});

test("where approval comes in a later request, a script runs no call that needs it", async (t) => {
  const server = fakeServer([tool("put")]);
  const { host } = await withCode(t, { s: server });
  const { code__run } = await host.tools("ai-sdk", { onApprovalNeeded: assert.fail });
  const [input, options] = [{ code: "await tools.s__put()" }, { toolCallId: "1", messages: [] }];
  assert.equal(await code__run.needsApproval(input, options), false);
  const { content } = await code__run.execute(input, options);
  assert.match(content[0].text, /not been asked\. Call this tool directly/);
  assert.deepEqual(server.calls, []);
});

/** A server over HTTP whose `answer` writes a call's result as JSON text. */
async function serveRaw(t, answer) {
  const { origin, stop } = await listen(async (request, response) => {
    const body = Buffer.concat(await Array.fromAsync(request)).toString();
    const { id, method, params } = JSON.parse(body);
    const results = {
      "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
      "tools/list": { tools: ["get", "text", "put"].map((name) => tool(name)) },
    };
    const result =
      method === "tools/call" ? answer(params.name, body, request) : JSON.stringify(results[method] ?? {});
    response.writeHead(200, { "content-type": "application/json" });
    response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`);
  });
  t.after(stop);
  return { url: origin };
}

test("long integers keep their digits from one tool to the next", async (t) => {
  const row = '{"id":12345678901234567891,"low":-9007199254740993,"text":"12345678901234567891","part":0.5}';
  const sent = [];
  const server = await serveRaw(t, (name, body) => {
    if (name === "get") return `{"content":[],"structuredContent":${row}}`;
    if (name === "put") sent.push(body.match(/"arguments":(\{.*?\})/)[1]);
    return JSON.stringify(said(row));
  });
  const { run } = await withCode(t, { s: server });
  const code = `const [row, parsed] = [await tools.s__get(), JSON.parse(await tools.s__text())];
    for (const args of [row, parsed, JSON.parse(JSON.stringify(row))]) await tools.s__put(args);
    return [row.id === parsed.id, "#" + row.id, row];`;
  assert.equal(await run(code), `[true,"#12345678901234567891",${row}]`);
  assert.match(
    await run("await tools.s__put({ id: 12345678901234567891 })"),
    /^FAILED.*id is beyond 2\^53.*BigInt/s,
  );
  assert.deepEqual(sent, [row, row, row]);
});

test("scripts of two users at once each call with their own headers and context", async (t) => {
  const users = new AsyncLocalStorage();
  const server = await serveRaw(t, (_, __, { headers }) => JSON.stringify(said(headers["x-key"])));
  const { run } = await withCode(t, { s: server, app: functionsOf({ who: () => users.getStore() }) });
  const code =
    "let seen = ''; for (const _ of [1, 2]) seen += await tools.s__get() + await tools.app__who(); return seen";
  const as = (user) => users.run(user, () => run(code, { headers: { "x-key": user.toUpperCase() } }));
  assert.deepEqual(await Promise.all([as("a"), as("b")]), ["AaAa", "BbBb"]);
});

test("types are given on demand, and the list is the same with 500 tools", async (t) => {
  const { host, types } = await withCode(t, {});
  const ours = async () => (await host.tools("anthropic")).filter(({ name }) => name.startsWith("code__"));
  const before = await ours();
  const ticket = tool("file-ticket", {
    description: "Files a ticket",
    inputSchema: {
      type: "object",
      properties: { title: { type: "string", description: "One line" } },
      required: ["title"],
    },
    outputSchema: { type: "object", properties: { id: { type: "integer" } } },
  });
  await host.addServer("s", fakeServer([...Array.from({ length: 499 }, (_, n) => tool(`t${n}`)), ticket]));
  assert.deepEqual(await ours(), before);

  const declaration = `/** Files a ticket */
  "s__file-ticket"(args: { /** One line */ title: string }): Promise<{ id?: number }>;`;
  assert.equal(await types("s__file-ticket"), `declare const tools: {\n  ${declaration}\n};\n`);
  assert.deepEqual((await types("tools.s__t7, s__t70")).match(/s__\w+/g).sort(), ["s__t7", "s__t70"]);
  const found = await types("ticket");
  assert.ok(found.includes(declaration) && found.includes("of 500 tools") && found.length < 1000, found);
  host.setToolEnabled("s", "file-ticket", false);
  assert.doesNotMatch(await types("s__file-ticket"), /ticket/);
});
