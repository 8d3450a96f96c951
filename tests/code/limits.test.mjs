// Each limit ends a script with an error that states it, and leaves the host and its thread free.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { offerCode } from "mcp-wasm-client/code";
import { hostOf } from "../host/support.mjs";
import { functionsOf, hanging, withCode } from "./support.mjs";

const MIB = 2 ** 20;
const echo = () => ({ s: functionsOf({ echo: ({ text = "ok" }) => text }) });

const SPINS = {
  "a loop": "for (;;) Math.random();",
  "a loop that catches its interruption": "for (;;) try { for (;;); } catch {}",
  "a loop of promises": "for (;;) await (async () => { for (;;); })().catch(() => {});",
  "a backtracking pattern": "/(a+)+$/.test('a'.repeat(60) + 'b');",
  "a loop around a slow built-in": "const big = new Array(1e6).fill(1.5); for (;;) big.join();",
  "a value that never finishes being written": "return { toJSON() { for (;;); } };",
  "a loop after a call": "await tools.s__echo(); for (;;);",
};

for (const [name, code] of Object.entries(SPINS)) {
  test(`${name} ends at the CPU limit, while this thread goes on`, async (t) => {
    const { run } = await withCode(t, echo(), { limits: { maxCpuMs: 300 } });
    let ticks = 0;
    const ticking = setInterval(() => ticks++, 5);
    const report = await run(code).finally(() => clearInterval(ticking));
    assert.match(report, /^FAILED.*limit of 300 ms of CPU time/s);
    assert.ok(ticks > 5);
  });
}

test("CPU time adds up over a script's steps", async (t) => {
  const { run } = await withCode(t, echo(), { limits: { maxCpuMs: 300 } });
  const code = "for (;;) { for (const end = Date.now() + 50; Date.now() < end; ); await tools.s__echo(); }";
  assert.match(await run(code), /^FAILED.*CPU time/s);
});

test("waiting for the user or a tool is not CPU time", async (t) => {
  const { run } = await withCode(
    t,
    { s: functionsOf({ slow: () => pause(1100, "done") }) },
    { limits: { maxCpuMs: 500 }, approve: () => pause(1100, true) },
  );
  assert.equal(await run("return tools.s__slow()"), "done");
});

test("the turn's timeout is for each call, and not for the script or the user", async (t) => {
  const servers = { s: functionsOf({ quick: () => "done", wait: hanging().execute }) };
  const { run } = await withCode(t, servers, { approve: () => pause(400, true) });
  assert.equal(await run("return tools.s__quick()", { timeout: 200 }), "done");
  assert.match(await run("await tools.s__wait()", { timeout: 200 }), /^FAILED.*s__wait: .*timed out/s);
});

const HOGS = {
  "small objects": "const all = [];\nfor (;;) all.push({ at: all.length });",
  "long strings": "const all = [];\nfor (;;) all.push('x'.repeat(1e6));",
  "a buffer, though the error is caught": "try { new ArrayBuffer(2e7); } catch {} return 'survived';",
  "a buffer beyond any memory": "new ArrayBuffer(2 ** 31 - 1);",
  "arguments of calls that wait": "const text = 'x'.repeat(1e6); for (;;) tools.s__echo({ text });",
  "a tool's result": "await tools.s__big();",
};

for (const [name, code] of Object.entries(HOGS)) {
  test(`the memory limit holds for ${name}`, async (t) => {
    const servers = { s: functionsOf({ echo: () => "", big: () => "x".repeat(12 * MIB) }) };
    const { run } = await withCode(t, servers, { limits: { maxMemoryBytes: 8 * MIB, maxCpuMs: 60_000 } });
    assert.match(await run(code), /^FAILED.*limit of 8388608 bytes of memory/s);
    assert.equal(await run("return new ArrayBuffer(7e6).byteLength"), "7000000");
  });
}

test("recursion ends with an error, wherever it is", async (t) => {
  const { run } = await withCode(t, echo());
  assert.match(await run("const f = (n) => f(n + 1) + 1;\nf(0);"), /^FAILED.*line 1.*Stack overflow/s);
  for (const code of [
    "eval('('.repeat(1e5))",
    "JSON.parse('['.repeat(1e5))",
    "await (async function f() { await f(); })()",
  ]) {
    assert.match(await run(code), /^FAILED.*Stack overflow/s);
  }
  assert.equal(await run("const f = (n) => n && f(n - 1) + 1; return f(400);"), "400");
});

test("a script may make as many calls as its limit, and no more", async (t) => {
  const { run, asked } = await withCode(t, echo(), { limits: { maxCalls: 3 } });
  assert.equal(await run("for (const _ of [1, 2, 3]) await tools.s__echo(); return 1;"), "1");
  const report = await run("\nfor (;;) try { await tools.s__echo(); } catch {}");
  assert.match(report, /^FAILED.*line 2.*limit of 3 tool calls.*\n3\. s__echo\(\{\}\): ran$/s);
  assert.match(await run("for (;;) tools.s__echo();"), /^FAILED.*limit of 3 tool calls.*No tool was called/s);
  assert.equal(asked.length, 6);
});

test("a burst of calls runs 32 at a time", async (t) => {
  let [running, most] = [0, 0];
  async function wait({ n }) {
    most = Math.max(most, ++running);
    await pause(20);
    running--;
    return `${n}`;
  }
  const { run } = await withCode(t, { s: functionsOf({ wait }) });
  const numbers = Array.from({ length: 100 }, (_, n) => n);
  assert.equal(
    await run(`return (await Promise.all([${numbers}].map((n) => tools.s__wait({ n })))).join()`),
    `${numbers}`,
  );
  assert.ok(most > 1 && most <= 32, `${most}`);
});

test("a flood of output ends at its limit, and the model is spared it", async (t) => {
  const { run } = await withCode(t, echo());
  const report = await run("for (;;) console.log('x'.repeat(1000));");
  assert.match(report, /^FAILED.*limit of 1000000 characters/s);
  assert.ok(report.length < 1000);
});

test("a promise that nothing can settle is an error, not a hang", async (t) => {
  const { run } = await withCode(t, echo());
  assert.match(await run("await tools.s__echo(); await new Promise(() => {});"), /^FAILED.*nothing is left/s);
});

test("wrong arguments are usage errors", async (t) => {
  const { host } = await hostOf(t, {});
  const limits = [
    { maxCpuMs: 0 },
    { maxCalls: "1" },
    { maxMemoryBytes: 2 ** 32 },
    { maxCpuMs: NaN },
    { cpu: 1 },
  ];
  for (const args of [[], [{}], [host, 1], ...limits.map((limits) => [host, { limits }])]) {
    await assert.rejects(offerCode(...args), { name: "McpError", kind: "usage" });
  }
  await offerCode(host);
  await assert.rejects(offerCode(host), { kind: "usage", message: /already/ });
});
