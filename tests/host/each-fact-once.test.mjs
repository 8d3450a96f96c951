// A model reads each fact of a result once, and none that is meant for the user alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { toldBy } from "../../benches/model-text.mjs";
import { FORMATS, fakeServer, hostOf, run, tool, turnOf } from "./support.mjs";

const text = (text, annotations) => ({ type: "text", text, annotations });
const pretty = (value) => text(JSON.stringify(value, null, 2));
const rows = Array.from({ length: 5 }, (_, id) => ({ id, name: `row ${id}` }));
const long = "A sentence that is long enough not to be there by chance.";
const data = Buffer.concat([Buffer.from("iVBORw0KGgo=", "base64"), Buffer.alloc(90, 1)]).toString("base64");
const image = { type: "image", mimeType: "image/png", data };

const echoing = async (t) =>
  (await hostOf(t, { s: fakeServer([tool("echo")], { "tools/call": (params) => params.arguments }) })).host;

test("structuredContent adds only what the content lacks", async (t) => {
  const host = await echoing(t);
  const reordered = rows.map(({ id, name }) => ({ name, id }));
  for (const [content, structuredContent, added] of [
    [[text("ok")], { content: "ok" }],
    [[text("3.0")], { result: 3 }],
    [[pretty(rows)], { entities: reordered }],
    [rows.map(pretty), { result: rows }],
    [[text("Rows:"), ...rows.map(pretty)], rows],
    [[pretty(rows[0])], { result: [rows[0]] }],
    [[text("a"), text("b"), text("a")], { result: ["a", "b", "a"] }],
    [[text(long)], { content: [text(long)] }],
    [[text(`Found 5:\n\`\`\`json\n${pretty(rows).text}\n\`\`\``)], { result: rows }],
    [[text("a\nb")], { result: ["a", "b"] }],
    [[text(rows.map((row) => JSON.stringify(row)).join("\n"))], { result: rows }],
    [[{ type: "blob", data }], { file: data }],
    [[image], { content: [image] }],
    [[image], { url: `data:image/png;base64,${data}` }],
    [[image], { shot: { png: data, width: 3 } }, { shot: { png: "[as above]", width: 3 } }],
    [[text(`# Notes\n${long}\n`)], { content: long }],
    [[text(`# Notes\n${long}\n`)], { body: long, size: 9 }, { body: "[as above]", size: 9 }],
    [[text(`1. ${long}\n2. ${long.toUpperCase()}`)], { best: long }, { best: long }],
    [[pretty(rows)], { rows, next: "x" }, { rows: "[as above]", next: "x" }],
    [[pretty({ rows })], { rows, next: "x" }, { rows: "[as above]", next: "x" }],
    [rows.map(pretty), { rows, total: 9 }, { rows: "[as above]", total: 9 }],
    [rows.slice(0, 2).map(pretty), { result: rows }, { result: rows }],
    [[text("a")], { result: ["a", "a"] }, { result: ["a", "a"] }],
    [[text("a"), text("b")], { result: ["b", "a"] }, { result: ["b", "a"] }],
    [[text("3")], { count: 3, page: 3 }, { count: 3, page: 3 }],
    [[pretty({ a: 1, b: 2 })], { c: 1 }, { c: 1 }],
    [[text("None")], { result: [] }, { result: [] }],
  ]) {
    const told = async (result) =>
      (await host.runToolCalls("anthropic", turnOf("anthropic", [["s__echo", result]])))[0].content[0]
        .content;
    const extra = added ? [{ type: "text", text: JSON.stringify(added) }] : [];
    assert.deepEqual(await told({ content, structuredContent }), [...(await told({ content })), ...extra]);
  }
});

test("what is for the user alone reaches the app, and no model", async (t) => {
  const host = await echoing(t);
  const forUser = { audience: ["user"] };
  const secret = text("481516", forUser);
  const embedded = { type: "resource", resource: { uri: "a://1", text: "481516", annotations: forUser } };
  const shown = text("shown", { audience: ["user", "assistant"] });
  for (const [result, expected] of [
    [{ content: [secret, shown, text("too", { audience: [] })] }, /shown.*too/],
    [{ content: [embedded] }, /for the user only/],
    [{ content: [secret], structuredContent: { result: [secret] } }, /for the user only/],
    [{ content: [shown, secret], structuredContent: { code: "481516", valid: "an hour" } }, /an hour/],
  ]) {
    for (const format of FORMATS) {
      let card;
      const options = { onCall: (call) => (card = call) };
      const told = JSON.stringify(
        await host.runToolCalls(format, turnOf(format, [["s__echo", result]]), options),
      );
      assert.match(told, expected);
      assert.doesNotMatch(told, /481516/);
      assert.match(JSON.stringify(card.result), /481516/);
    }
  }
});

test("structuredContent loses what it repeats of the user's content, and nothing else", async (t) => {
  const host = await echoing(t);
  const forUser = (block) => ({ ...block, annotations: { audience: ["user"] } });
  const gone = "[for the user only]";
  const deep = (value, levels) => (levels ? { in: deep(value, levels - 1) } : value);
  const tickets = [{ id: 3, status: "open" }];
  for (const [hidden, structuredContent, expected, shown = "Done"] of [
    [pretty({ pin: 42, word: "ivy" }), { pin: 42, pass: "ivy", n: 42 }, { pin: gone, pass: gone, n: 42 }],
    [pretty(deep({ pin: 42 }, 6)), { ...deep({ pin: 42 }, 5), n: 1 }, { in: gone, n: 1 }],
    [pretty(rows), { rows, total: 5 }, { rows: gone, total: 5 }],
    [pretty(rows), { result: rows }, gone],
    [text("Your code is 481516."), { code: 481516, n: 1 }, { code: gone, n: 1 }],
    [text("验证码是481516"), { code: "481516", n: 1 }, { code: gone, n: 1 }],
    [text("481516"), { message: "We sent 481516 to you", n: 1 }, { message: gone, n: 1 }],
    [
      text("Call Ann Lee"),
      { all: "Done\nCall Ann Lee", who: "Ann Lee", n: 1 },
      { all: gone, who: gone, n: 1 },
    ],
    [
      { type: "resource_link", uri: "a://k/9f", name: "Key" },
      { url: "a://k/9f", n: 1 },
      { url: gone, n: 1 },
    ],
    [image, { url: `data:image/png;base64,${data}`, n: 1 }, { url: gone, n: 1 }],
    [text("3 tickets are open"), { tickets }, { tickets }],
    [text("Order 481516 is paid"), { id: 481516, n: 1 }, { id: 481516, n: 1 }, "Order 481516"],
    [pretty(rows), { rows }, undefined, JSON.stringify(rows)],
  ]) {
    const result = { content: [text(shown), forUser(hidden)], structuredContent };
    const told = [shown, JSON.stringify(expected)].filter(Boolean).join("\n");
    assert.deepEqual(await run(host, [["s__echo", result]]), [told]);
  }
});

test("integers that differ only beyond 2^53 are different facts", async (t) => {
  const json = '{"id":9007199254740995}';
  for (const [id, expected] of [
    ["9007199254740995", json],
    ["9007199254740997", `${json}\n{"id":9007199254740997}`],
  ]) {
    const get = () => ({ content: [text(json)], structuredContent: { id: JSON.rawJSON(id) } });
    const { host } = await hostOf(t, { s: { functions: { get: { execute: get } } } });
    assert.deepEqual(await run(host, [["s__get"]]), [expected]);
  }
});

test("of real servers, a model reads what @ai-sdk/mcp gives it, and the two ends of a long log", async () => {
  const [ours, theirs] = [await toldBy("ours"), await toldBy("ai-sdk")];
  const [log] = [ours.pop(), theirs.pop()];
  assert.deepEqual(ours, theirs);
  assert.equal(ours.find(({ tool }) => tool === "read_media_file").files, 1);
  assert.ok(log.text.length <= 50_000);
  assert.match(log.text, /^\[step 0\].*result:.*FAILED: 1 test$/s);
});
