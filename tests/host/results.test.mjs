import assert from "node:assert/strict";
import { test } from "node:test";
import { deferred, FORMATS, fakeServer, hostOf, run, said, tool, turnOf } from "./support.mjs";

const memories = [];
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = async (...parameters) => {
  const result = await instantiate(...parameters);
  const { exports } = result.instance ?? result;
  memories.push(...Object.values(exports).filter((value) => value instanceof WebAssembly.Memory));
  return result;
};

/** A host whose tool `s__echo` returns its argument as its result. */
const echoing = async (t) =>
  (await hostOf(t, { s: fakeServer([tool("echo")], { "tools/call": (params) => params.arguments }) })).host;

const text = (text) => ({ type: "text", text });
const png = { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" };
const dataUrl = `data:image/png;base64,${png.data}`;

const EXPECTED = {
  "openai-chat": [
    {
      role: "tool",
      tool_call_id: "c0",
      content: "look\n[The images of this result follow in the next user message.]",
    },
    { role: "tool", tool_call_id: "c1", content: "Error: no" },
    {
      role: "user",
      content: [text("Images returned by tool call c0:"), { type: "image_url", image_url: { url: dataUrl } }],
    },
  ],
  "openai-responses": [
    {
      type: "function_call_output",
      call_id: "c0",
      output: [
        { type: "input_text", text: "look" },
        { type: "input_image", image_url: dataUrl, detail: "auto" },
      ],
    },
    { type: "function_call_output", call_id: "c1", output: "Error: no" },
  ],
  anthropic: [
    {
      role: "user",
      content: [
        {
          type: "tool_result",
          tool_use_id: "c0",
          content: [
            text("look"),
            { type: "image", source: { type: "base64", media_type: "image/png", data: png.data } },
          ],
        },
        { type: "tool_result", tool_use_id: "c1", content: [text("no")], is_error: true },
      ],
    },
  ],
  gemini: [
    {
      role: "user",
      parts: [
        {
          functionResponse: {
            id: "c0",
            name: "s__echo",
            response: { output: "look" },
            parts: [{ inlineData: { mimeType: "image/png", data: png.data } }],
          },
        },
        { functionResponse: { id: "c1", name: "s__echo", response: { error: "no" } } },
      ],
    },
  ],
};

for (const format of FORMATS) {
  test(`${format}: images and errors`, async (t) => {
    const host = await echoing(t);
    const results = [
      { content: [text("look"), text(" "), { ...png, mimeType: "image/JPG" }] },
      { ...said("no"), isError: true },
    ];
    const turn = turnOf(
      format,
      results.map((result) => ["s__echo", result]),
    );
    assert.deepEqual(await host.runToolCalls(format, turn), EXPECTED[format]);
    assert.deepEqual(
      await host.runToolCalls(format, turn.tool_calls ?? turn.content ?? turn.parts ?? { output: turn }),
      EXPECTED[format],
    );
    assert.deepEqual(await host.runToolCalls(format, turnOf(format, [])), []);
    for (const other of FORMATS.filter((other) => other !== format)) {
      await assert.rejects(host.runToolCalls(other, turn), { kind: "usage", message: new RegExp(format) });
    }
  });
}

test("every kind of content reaches the model, or a placeholder does", async (t) => {
  const host = await echoing(t);
  const blocks = (...content) => ({ content });
  for (const [result, expected] of [
    [blocks(), "The tool returned no content."],
    ...[null, 0, false, [1]].map((value) => [
      { content: [], structuredContent: value },
      JSON.stringify(value),
    ]),
    [
      { ...said("A null beside content is an absent field"), structuredContent: null },
      "A null beside content is an absent field",
    ],
    [{ content: [], structuredContent: { $ref: 1 } }, '{"$ref":1}'],
    [{ ...said('{ "a": "x\\ny" }'), structuredContent: { a: "x\ny" } }, '{ "a": "x\\ny" }'],
    [{ ...said("The sum is 3"), structuredContent: { sum: 3 } }, 'The sum is 3\n{"sum":3}'],
    [{ ...said("One row"), structuredContent: { rows: ["Ada"] } }, 'One row\n{"rows":["Ada"]}'],
    [
      blocks({ type: "audio", mimeType: "audio/wav", data: "AAAA" }),
      "[audio/wav content that cannot be shown here]",
    ],
    [
      blocks({ ...png, mimeType: "image/svg+xml", data: "PHN2" }),
      "[image/svg+xml content that cannot be shown here]",
    ],
    [blocks({ type: "resource", resource: { uri: "a://1", text: "body" } }), "[Resource a://1]\nbody"],
    [blocks({ type: "resource_link", uri: "a://2", name: "Two" }), "[Resource link a://2] Two"],
    [blocks({ type: "hologram" }), "[hologram content that cannot be shown here]"],
    [{ content: "not in a block" }, "not in a block"],
    [said("cut \ud83d"), "cut \uFFFD"],
  ]) {
    assert.deepEqual(await run(host, [["s__echo", result]]), [expected]);
  }
});

test("structuredContent is left out only when the text is that same value", async (t) => {
  const host = await echoing(t);
  const long = "line\n".repeat(100);
  for (const [words, structuredContent, added] of [
    ['{ "b": [1], "a": 2 }', { a: 2, b: [1] }],
    ["done", "done"],
    ['{"status":"ok"}', { rows: ["Ann"] }, '{"rows":["Ann"]}'],
    ['{"a":1}', { a: 1, b: 2 }, '{"a":1,"b":2}'],
    ["Checked 15 accounts", { overdue: 5 }, '{"overdue":5}'],
    ["None", 0, "0"],
    [long, { content: long, size: 500 }, '{"content":"[as above]","size":500}'],
  ]) {
    const expected = added ? `${words}\n${added}` : words;
    assert.deepEqual(await run(host, [["s__echo", { ...said(words), structuredContent }]]), [expected]);
  }
});

/** What the model is told when a tool with this definition gives this result. */
async function toldOf(t, result, definition) {
  const { host } = await hostOf(t, {
    s: fakeServer([tool("a", definition)], { "tools/call": () => result }),
  });
  const [{ content }] = await host.runToolCalls("anthropic", turnOf("anthropic", [["s__a"]]));
  return { text: content[0].content.map((block) => block.text).join("\n"), isError: content[0].is_error };
}

test("where a transport has rounded an integer, a model is given only the text, which has its digits", async (t) => {
  const json = '{"id":9007199254740993,"mass":6.022e+23}';
  assert.equal((await toldOf(t, { ...said(json), structuredContent: JSON.parse(json) })).text, json);
});

test("a result that misses its outputSchema reaches the model, with word that the tool ran", async (t) => {
  const outputSchema = { type: "object", properties: { tags: { type: "array" } } };
  for (const structuredContent of [{ tags: null }, undefined]) {
    const { text, isError } = await toldOf(
      t,
      { ...said("made order 4711"), structuredContent },
      { outputSchema },
    );
    assert.match(text, /^made order 4711\n\[The tool ran/);
    assert.doesNotMatch(text, /outcome is unknown/);
    assert.deepEqual([isError, text.includes('{"tags":null}')], [undefined, Boolean(structuredContent)]);
  }
});

test("text past the limit is cut, and the model is told", async (t) => {
  const host = await echoing(t);
  const result = { content: [text("abc"), text("d😀"), text("gh")] };
  assert.deepEqual(await run(host, [["s__echo", result]], { maxResultLength: 5, readResource: false }), [
    "abc\n[Characters 3 to 8 of 10 are left out. The tool ran. To see them, ask it for less.]\ngh",
  ]);
  assert.deepEqual(await run(host, [["s__echo", result]], { maxResultLength: 10 }), ["abc\nd😀\ngh"]);
});

test("calls run in parallel and come back in order", async (t) => {
  const second = deferred();
  const answer = async ({ name }) => {
    await (name === "first" ? second.promise : setImmediate(second.resolve));
    return said(name);
  };
  const { host } = await hostOf(t, {
    s: fakeServer([tool("first"), tool("second")], { "tools/call": answer }),
  });
  assert.deepEqual(
    await run(host, [
      ["s__first", ""],
      ["s__second", "null"],
    ]),
    ["first", "second"],
  );
});

test("10 MB of arguments and of result never enter wasm memory", async (t) => {
  const host = await echoing(t);
  const big = "é".repeat(10_000_000);
  for (const format of FORMATS) {
    const results = await host.runToolCalls(format, turnOf(format, [["s__echo", said(big)]]), {
      maxResultLength: Infinity,
    });
    assert.ok(JSON.stringify(results).includes(big));
  }
  assert.match((await run(host, [["s__echo", said(big)]]))[0], /are left out/);
  assert.ok(memories.length >= 2, "both the client and the host are watched");
  for (const { buffer } of memories) assert.ok(buffer.byteLength < 3_000_000, `${buffer.byteLength} bytes`);
});
