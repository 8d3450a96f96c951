// A model reads each fact of a result once, and none that is meant for the user alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { toldBy } from "../../benches/model-text.mjs";
import { FORMATS, fakeServer, hostOf, tool, turnOf } from "./support.mjs";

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

test("of real servers, a model reads what @ai-sdk/mcp gives it, and the two ends of a long log", async () => {
  const [ours, theirs] = [await toldBy("ours"), await toldBy("ai-sdk")];
  const [log] = [ours.pop(), theirs.pop()];
  assert.deepEqual(ours, theirs);
  assert.equal(ours.find(({ tool }) => tool === "read_media_file").files, 1);
  assert.ok(log.text.length <= 50_000);
  assert.match(log.text, /^\[step 0\].*result:.*FAILED: 1 test$/s);
});
