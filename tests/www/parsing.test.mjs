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
