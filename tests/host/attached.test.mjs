// A prompt or a resource that the user attaches.
import assert from "node:assert/strict";
import { test } from "node:test";
import { replyEnding, toModelMessages } from "mcp-wasm-client/host";
import { FORMATS } from "./support.mjs";

const text = (text) => ({ type: "text", text });
const data = "iVBORw0KGgo=";
const url = `data:image/png;base64,${data}`;
const prompt = {
  messages: [
    { role: "user", content: text("Look") },
    { role: "assistant", content: text("At what?") },
    { role: "user", content: { ...text("A hint"), annotations: { audience: ["user"] } } },
    { role: "user", content: { type: "image", mimeType: "image/png", data } },
  ],
};
const plain = [
  { role: "user", content: "Look" },
  { role: "assistant", content: "At what?" },
];
const EXPECTED = {
  "openai-chat": [...plain, { role: "user", content: [{ type: "image_url", image_url: { url } }] }],
  "openai-responses": [
    ...plain,
    { role: "user", content: [{ type: "input_image", image_url: url, detail: "auto" }] },
  ],
  anthropic: [
    { role: "user", content: [text("Look")] },
    { role: "assistant", content: [text("At what?")] },
    { role: "user", content: [{ type: "image", source: { type: "base64", media_type: "image/png", data } }] },
  ],
  gemini: [
    { role: "user", parts: [{ text: "Look" }] },
    { role: "model", parts: [{ text: "At what?" }] },
    { role: "user", parts: [{ inlineData: { mimeType: "image/png", data } }] },
  ],
};

for (const format of FORMATS) {
  test(`${format}: a prompt keeps its roles, and its files within the API's limits`, async () => {
    assert.deepEqual(await toModelMessages(format, prompt), EXPECTED[format]);
    const full = Array(3000).fill(EXPECTED[format][2]);
    for (const options of [{ media: [] }, { conversation: full }]) {
      const [, , last] = await toModelMessages(format, prompt, options);
      assert.match(JSON.stringify(last), /image\/png content that cannot be shown/);
    }
  });
}

test("a resource is one user message, of which a very long one gives its ends", async () => {
  const of = (...contents) => toModelMessages("openai-chat", { contents });
  const csv = { uri: "a://2", mimeType: "text/csv", blob: btoa("x,y") };
  assert.deepEqual(await of({ uri: "a://1", text: "body" }, csv), [
    { role: "user", content: "[Resource a://1]\nbody\n[Resource a://2]\nx,y" },
  ]);
  assert.deepEqual(await of(), []);
  const [{ content }] = await of({ uri: "a://1", text: `${"x".repeat(1e6)}END` });
  assert.ok(content.length <= 200_000 && content.length > 199_900);
  assert.match(content, /read_resource.*END$/s);
});

test("anything else is refused by name", async () => {
  for (const wrong of [undefined, { content: [] }, Promise.resolve(prompt)]) {
    await assert.rejects(toModelMessages("anthropic", wrong), { kind: "usage" });
  }
});

test("a stop reason of any API says how the reply ended", async () => {
  const reasons = ["tool_calls", "stop_sequence", "MAX_TOKENS", "refusal", "new", undefined];
  const endings = ["complete", "stop-sequence", "length", "filtered", "broken", "broken"];
  assert.deepEqual(await Promise.all(reasons.map(replyEnding)), endings);
});
