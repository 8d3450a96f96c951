// Wasm memory never shrinks, so the worst text that was ever parsed decides what stays.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the placeholders of config files
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseConfig } from "mcp-wasm-client/host";

let memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const result = await instantiate(...args);
  const { exports } = result.instance ?? result;
  memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory);
  return result;
};

const MB = 2 ** 20;
const fill = (piece, bytes) => piece.repeat(bytes / piece.length);
const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`s${n}`, make()]));
const megabytes = () => Math.round(memory.buffer.byteLength / MB);

test("a 15 MB file of Claude Code gives its servers", async (t) => {
  const history = Array(2000).fill({ display: "é 😀".slice(0, 3), pastedContents: {} });
  const projects = many(170, () => ({ history, mcpServers: { a: { command: "x" } } }));
  const text = JSON.stringify({ projects });
  assert.ok(text.length > 14e6);
  assert.deepEqual(await parseConfig(text), { servers: { a: { command: "x" } }, problems: [] });
  t.diagnostic(`${megabytes()} MB`);
  assert.ok(megabytes() < 48, `${megabytes()} MB`);
});

const HEAVY = {
  "a long list": () => `{"mcpServers":[${fill("1,", 15 * MB)}1]}`,
  "many names": () => `{${fill('"":1,', 15 * MB)}"a":1}`,
  "deep JSON": () => `{"a":${fill("[", 15 * MB)}`,
  "many arguments": () =>
    JSON.stringify({ mcpServers: many(3000, () => ({ command: "x", args: Array(1000).fill("a") })) }),
  "a rule for every server": () =>
    JSON.stringify({ excludeTools: [fill("x", MB)], mcpServers: many(5000, () => ({ command: "x" })) }),
  "a description for every server": () =>
    JSON.stringify({
      inputs: [{ id: "a", options: Array(1000).fill(fill("x", 1000)) }],
      servers: many(5000, () => ({ command: "${input:a}" })),
    }),
  "long TOML": () => `a = [${fill("1,", 15 * MB)}]`,
  "TOML with many values": () => `a = [${fill("1,", MB / 2 - 10)}]`,
  "TOML with many tables": () => `a = [${fill("{a=1},", 119_000)}]`,
  "long YAML": () => fill("- a: 1\n", 15 * MB),
  "YAML on one line": () => `a:\n- [${fill("a,", MB / 4 - 10)}]`,
  "YAML with many maps": () => `a:\n- [${fill("{a},", MB / 4 - 10)}]`,
  "many URLs": () => fill("a.example ", MB / 2 - 10),
  "a long command": () => `npx ${fill("a ", 15 * MB)}`,
};

for (const [name, make] of Object.entries(HEAVY)) {
  test(`${name} leaves the module small and working`, async (t) => {
    const { problems } = await parseConfig(make());
    assert.ok(problems.length > 0);
    t.diagnostic(`${megabytes()} MB: ${problems.at(-1).message}`);
    assert.ok(megabytes() < 100, `${megabytes()} MB`);
    assert.deepEqual((await parseConfig('{"a":{"command":"x"}}')).servers, { a: { command: "x" } });
  });
}
