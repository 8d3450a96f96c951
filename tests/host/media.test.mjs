// A file that an API refuses stays in the conversation, and fails every request from then on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { toModelRequest } from "mcp-wasm-client/host";
import { FORMATS, fakeServer, hostOf, tool, turnOf } from "./support.mjs";

const base64 = (bytes) => Buffer.from(bytes, "latin1").toString("base64");
const image = (data) => ({ type: "image", mimeType: "image/png", data });
const blob = (mimeType, bytes) => ({
  type: "resource",
  resource: { uri: "a://1", mimeType, blob: base64(bytes) },
});
const pdfOf = (pages, page = " /Type /Page") => blob("application/pdf", `%PDF-1.7${page.repeat(pages)}`);
const gifOf = (frames) => image(base64(`GIF89a\x01\0\x01\0${"!\xf9\x04\0\x0a\0\0\0,".repeat(frames)}`));
const EVERY_KIND = { media: ["image", "document"] };

function pngOf(width, height) {
  const header = Buffer.from("89504e470d0a1a0a0000000d494844520000000000000000", "hex");
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return image(header.toString("base64"));
}

/** What a model is told of a result with this content: the messages, their JSON, and whether every file is there. */
async function echoing(t) {
  const server = fakeServer([tool("echo")], { "tools/call": (params) => params.arguments });
  const { host } = await hostOf(t, { s: server });
  const answer = (format, content, options) =>
    host.runToolCalls(format, turnOf(format, [["s__echo", { content }]]), options);
  const sent = async (...given) => JSON.stringify(await answer(...given));
  const passes = async (...given) => !(await sent(...given)).includes("shown here");
  return { server, answer, sent, passes };
}

test("an image that would make the API refuse the conversation becomes a placeholder", async (t) => {
  const { sent, passes } = await echoing(t);
  assert.equal(await passes("anthropic", [pngOf(8000, 8000)]), true);
  assert.equal(await passes("anthropic", [pngOf(1280, 8001)]), false);
  assert.equal(await passes("openai-responses", [pngOf(1280, 8001)]), true);
  assert.equal(await passes("anthropic", Array(21).fill(pngOf(2001, 1))), false);
  for (const format of FORMATS) {
    for (const data of ["", "not base64!", base64("<html>Not found</html>"), pngOf(0, 5).data, 7]) {
      assert.equal(await passes(format, [image(data)]), false, `${format} ${data}`);
    }
    for (const data of ["data:image/png;base64,iVBORw0KGgo=", "iVBO\r\nRw0KGgo"]) {
      assert.match(await sent(format, [image(data)]), /("|"data:image\/png;base64,)iVBORw0KGgo="/);
    }
  }
});

test("a GIF goes only where it is taken, still or animated", async (t) => {
  const { passes } = await echoing(t);
  const takers = (frames) => Promise.all(FORMATS.map((format) => passes(format, [gifOf(frames)])));
  assert.deepEqual(await takers(1), [false, true, true, false]);
  assert.deepEqual(await takers(2), [false, false, true, false]);
});

test("OpenAI is asked to scale down an image of over 30,000 patches", async (t) => {
  const { sent } = await echoing(t);
  for (const format of ["openai-chat", "openai-responses"]) {
    assert.doesNotMatch(await sent(format, [pngOf(4800, 6400)]), /"high"/);
    assert.match(await sent(format, [pngOf(4800, 6401)]), /"detail":"high"/);
  }
});

test("a document is passed on, and a text file is read out", async (t) => {
  const { sent } = await echoing(t);
  const pdf = blob("application/octet-stream", "%PDF-1.7 /Type /Page");
  const data = pdf.resource.blob;
  const file = `"filename":"document.pdf","file_data":"data:application/pdf;base64,${data}"`;
  for (const [format, expected] of Object.entries({
    "openai-chat": `{"type":"file","file":{${file}}}`,
    "openai-responses": `{"type":"input_file",${file}}`,
    anthropic: `{"type":"document","source":{"type":"base64","media_type":"application/pdf","data":"${data}"}}`,
    gemini: `{"inlineData":{"mimeType":"application/pdf","data":"${data}"}}`,
  })) {
    assert.ok((await sent(format, [pdf], EVERY_KIND)).includes(expected), format);
    assert.equal((await sent(format, [pdf])).includes(expected), format !== "openai-chat", format);
    assert.match(await sent(format, [blob("text/csv", "caf\xc3\xa9,1")]), /café,1/);
    const encrypted = blob("application/pdf", "%PDF-1.7 /Encrypt 5 0 R");
    assert.match(await sent(format, [encrypted], EVERY_KIND), /cannot be shown/);
  }
  assert.match(
    await sent("openai-responses", [pdf, pngOf(1, 1)], { media: ["image"] }),
    /pdf content that cannot.*image_url/,
  );
  await assert.rejects(sent("openai-chat", [], { media: ["video"] }), { kind: "usage" });
});

test("pages are counted over all PDFs, also where their list is compressed", async (t) => {
  const { sent, passes } = await echoing(t);
  assert.match(await sent("anthropic", [pdfOf(101)]), /too large/);
  assert.match(await sent("anthropic", [pdfOf(60), pdfOf(41)]), /"document".*too many files/);
  for (const contents of [
    "<<\n/Length 412       \n/Filter /FlateDecode\n>>\nstream",
    "<</Filter[/FlateDecode]/Length 9 0 R>>stream",
  ]) {
    assert.equal(await passes("anthropic", [pdfOf(100, contents)]), true);
    assert.equal(await passes("anthropic", [pdfOf(101, contents)]), false);
  }
});

test("the files of the conversation so far count towards the limits", async (t) => {
  const { server, answer, passes } = await echoing(t);
  for (const format of FORMATS) {
    const conversation = await answer(format, [pdfOf(format === "anthropic" ? 99 : 999)], EVERY_KIND);
    assert.equal(await passes(format, [pdfOf(1)], { ...EVERY_KIND, conversation }), true, format);
    assert.equal(await passes(format, [pdfOf(2)], { ...EVERY_KIND, conversation }), false, format);
  }

  const conversation = await answer("anthropic", [pngOf(1280, 3000)]);
  for (let turn = 0; turn < 25; turn++) {
    conversation.push(...(await answer("anthropic", [pngOf(1280, 720)], { conversation })));
  }
  assert.equal(JSON.stringify(conversation).match(/"type":"image"/g).length, 20);

  const callsSoFar = server.calls.length;
  conversation.push(conversation);
  await assert.rejects(answer("anthropic", [], { conversation }), { kind: "usage" });
  assert.equal(server.calls.length, callsSoFar);
});

test("a sampling request's messages and results share the limits", async () => {
  const messages = [
    { role: "user", content: Array(100).fill(pngOf(1, 1)) },
    { role: "assistant", content: [{ type: "tool_use", id: "c", name: "a", input: {} }] },
    { role: "user", content: [{ type: "tool_result", toolUseId: "c", content: [pngOf(1, 1)] }] },
  ];
  const body = await toModelRequest("anthropic", { messages }, { model: "m" });
  assert.equal(JSON.stringify(body).match(/"type":"image"/g).length, 100);
});
