// The page's plain functions, on more inputs than a browser test could try.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { seeded } from "../support/seeded.mjs";

async function load(path) {
  const entryPoints = [fileURLToPath(new URL(`../../www/src/${path}`, import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

test("each part of a URL that may be a key is masked, and no other", async () => {
  const { maskUrl } = await load("secrets.ts");
  const rows = [
    ["/mcp"],
    ["/v1beta/openai/"],
    ["/model-context-protocol/2025-06-18/sse"],
    ["/modelcontextprotocol/typescript-sdk"],
    ["/PrefectHQ/fastmcp"],
    ["/@upstash/context7-mcp/mcp"],
    ["/api/2.0/mcp/vector-search/prod/customer_support"],
    ["/runtime/webhooks/mcp/sse"],
    ["/openai/deployments/gpt-4o"],
    ["/x/k8s/OpenAI/GitHub/oauth2/20250618/readonly"],
    ["/api/mcp/s/ZjQ1YmM3ZDktMTIzNA==/mcp", "/api/mcp/s/•••/mcp"],
    ["/mcp/sk-ak-Ht5xWq0bNe/sse", "/mcp/•••/sse"],
    ["/fc-0a1b2c3d4e5f60718293a4b5c6d7e8f9/v2/mcp", "/•••/v2/mcp"],
    ["/gmail/brave-little-teapot-xKqBzr", "/gmail/•••"],
    ["/api/v1/mcp/kQ_xTb-wPz_Lm-vRa_eYc/sse", "/api/v1/mcp/•••/sse"],
    ["/private_hG-tkW_xq-PbnR_zLm-Q", "/•••"],
    ["/7f3a9c01be/sse", "/•••/sse"],
    ["/mcp/qzkrwtbhaxmvpd", "/mcp/•••"],
    ["/sheets/Ab3dE9:f00dfeed42/mcp", "/sheets/•••/mcp"],
    ["/mcp?key=a&b=c", "/mcp?key=•••&b=•••"],
    ["/mcp?c2VjcmV0==", "/mcp?•••"],
    ["/mcp#token=a", "/mcp#•••"],
    ["/key=short/mcp", "/•••/mcp"],
    ["/s/sk-9f8e7d6c5b4a3210/mcp", "/s/•••/mcp"],
    ["/s/qWeRtYuIoPaSdFgH/mcp", "/s/•••/mcp"],
    ["/123e4567-e89b-12d3-a456-426614174000/sse", "/•••/sse"],
  ];
  for (const [path, masked = path] of rows)
    assert.equal(maskUrl(`https://example.com${path}`), `https://example.com${masked}`);
  assert.equal(maskUrl("https://me:p@ss@example.com/"), "https://•••@example.com/");
});

test("random keys in a path are masked, in each alphabet that services use", async () => {
  const { maskUrl } = await load("secrets.ts");
  const { pick } = seeded(12);
  const [digits, lower] = ["0123456789", "abcdefghijklmnopqrstuvwxyz"];
  const base62 = digits + lower + lower.toUpperCase();
  const shapes = [
    [`${digits}abcdef`, 14],
    [digits + lower, 20],
    [base62, 12],
    [`${base62}-_`, 21],
    [digits, 12],
  ];
  for (const [alphabet, length] of shapes) {
    const keys = Array.from({ length: 2000 }, () => Array.from({ length }, () => pick(alphabet)).join(""));
    const missed = keys.filter((key) => maskUrl(`https://example.com/${key}/mcp`).includes(key));
    // One that happens to be all small letters can pass for a word.
    assert.ok(missed.length <= 2 && missed.every((key) => /^[a-z]+$/.test(key)), `${missed}`);
  }
});

test("streamed calls are joined, however they are cut and labelled", async () => {
  const { joinCalls } = await load("models/openai-chat-calls.ts");
  const { below } = seeded(18);
  for (let run = 0; run < 2000; run++) {
    const calls = Array.from({ length: 1 + below(4) }, (_, n) => ({
      name: `tool${below(2)}`,
      arguments: JSON.stringify({ n, text: "}{", nested: [{}, { a: {} }].slice(below(3)) }),
    }));
    const [indexing, naming, repeating] = [below(3), below(3), below(2)];
    const pieces = calls.flatMap((call, n) => {
      const texts = call.arguments.match(new RegExp(`.{1,${1 + below(60)}}`, "g"));
      return [...(below(2) ? [""] : []), ...texts].map((text, position) => {
        const isLabelled = position === 0 || repeating;
        return {
          index: [n, 0, undefined][indexing],
          id: isLabelled ? [`id${n}`, "same", undefined][naming] : undefined,
          function: { name: isLabelled ? call.name : undefined, arguments: text },
        };
      });
    });
    const joined = joinCalls(pieces);
    assert.deepEqual(
      joined.map((call) => call.function),
      calls,
      JSON.stringify(pieces),
    );
    assert.equal(new Set(joined.map(({ id }) => id)).size, calls.length);
  }
});

test("a call that is padded, resent or named in pieces is one call", async () => {
  const { joinCalls } = await load("models/openai-chat-calls.ts");
  const piece = (text, name, id, index = 0) => ({ index, id, function: { name, arguments: text } });
  const whole = '{"a":{"a":1}}';
  const streams = {
    "opened with {}": [piece("{}", "get_sum", "x"), piece('{"a":'), piece('{"a":1}}')],
    "opened with an object": [piece({}, "get_sum", "x"), piece(whole, "get_sum", "x")],
    "closed with {}": [piece(whole, "get_sum", "x"), piece("{}")],
    "all the text so far": ['{"a"', '{"a":{"a"', whole, whole].map((text) => piece(text, "get_sum", "x")),
    "once more at the end": [piece('{"a":', "get_sum", "x"), piece('{"a":1}}'), piece(whole, "get_sum", "x")],
    "name in pieces": [piece("", "get_", "x"), piece("", "sum"), piece(whole)],
    "name last": [piece(whole, "", "x"), piece(null, "get_sum")],
    "under two indexes": [piece(whole, "get_sum", "x"), piece(whole, "get_sum", "x", 1)],
  };
  for (const [label, pieces] of Object.entries(streams)) {
    const joined = joinCalls(pieces).map((call) => call.function);
    assert.deepEqual(joined, [{ name: "get_sum", arguments: whole }], label);
  }
  const twice = [piece("{}", "roll", "x"), piece("{}", "roll", "y"), piece("{}", "roll", undefined, 1)];
  assert.equal(joinCalls(twice).length, 3);
});

const drawAsText = ({ type, attrs, content }, children) => `${type} ${attrs} ${content}(${children})`;

test("Markdown that comes in pieces is drawn as if it had come whole", async () => {
  const { growingMarkdown } = await load("growing-markdown.ts");
  const { below, pick, several } = seeded(7);
  const starts = ["", "", "", "- ", "- ", "* ", "1. ", "23. ", "> ", " ", "  ", "  ", "   ", "    ", "\t"];
  const ends = [
    "",
    "",
    "a",
    "b *c*",
    "[r]",
    "a | b",
    "- | -",
    "|-|-|",
    "```",
    "---",
    "===",
    "# h",
    "x\r",
    "$$",
  ];
  for (let run = 0; run < 1500; run++) {
    const indents = [0, 1, 2].map(() => several(2, () => pick(starts)).join(""));
    const line = () => pick(indents) + (below(150) ? pick(ends) : "[r]: https://example.com/");
    const text = several(30, line).join("\n");
    const render = growingMarkdown(drawAsText);
    for (let length = 0; length < text.length; ) {
      length += 1 + below(20);
      const start = text.slice(0, length);
      assert.deepEqual(render(start), growingMarkdown(drawAsText)(start), JSON.stringify(start));
    }
  }
});

test("the work of drawing a list or a table grows no faster than its text", async () => {
  const { growingMarkdown } = await load("growing-markdown.ts");
  const kinds = [
    ["", "- a *b*\n"],
    ["", "1. a\n\n   b\n\n"],
    ["- outer\n", "  - inner\n"],
    ["", "> - quoted\n"],
    ["| a | b |\n| - | - |\n", "| 1 | 2 |\n"],
    ["", "A paragraph.\n\n"],
  ];
  for (const [head, row] of kinds) {
    const [short, long] = [100, 1000].map((rows) => {
      let draws = 0;
      const render = growingMarkdown(() => draws++);
      const text = head + row.repeat(rows);
      for (let length = 0; length < text.length; length += 23) render(text.slice(0, length));
      return draws;
    });
    assert.ok(long < short * 12, `${JSON.stringify(row)}: ${short}, then ${long}`);
  }
});
