import assert from "node:assert/strict";
import { test } from "node:test";
import { readSkillFile } from "mcp-wasm-client/skills";
import { entryOf } from "./support.mjs";

const HEAD = "---\nname: a\ndescription: About a\n";

/** Whether `text` is read as the `SKILL.md` of an entry whose frontmatter also has `promised`. */
async function agrees(text, promised) {
  const skill = entryOf("a", { "SKILL.md": text });
  skill.frontmatter = { ...skill.frontmatter, ...promised };
  const client = {
    capabilities: { extensions: { "io.modelcontextprotocol/skills": {} } },
    request: async ({ params: { uri } }) => ({ contents: [{ uri, text }] }),
  };
  try {
    return (await readSkillFile(client, skill)).verified;
  } catch (error) {
    assert.equal(error.data?.reason, "frontmatter", error.message);
    return false;
  }
}

test("each kind of value is compared", async () => {
  for (const [written, same, other] of [
    ["1.0", 1, 2],
    ["+007", 7, "7"],
    [".5", 0.5, 5],
    ["0x1F", 31, 0],
    [".", ".", 0],
    ["'1'", "1", 1],
    ["True", true, false],
    ["no", "no", true],
    ["", null, "a"],
    ["", null, 0],
    ["[]", [], {}],
    ["{}", {}, []],
    ["{a: ~}", { a: null }, { b: null }],
    [">\n  a\n  b", "a b\n", "a\nb\n"],
    ["[a, {b: 1}]", ["a", { b: 1 }], ["a", { b: 1, c: 2 }]],
    ["[\n  a,\n]", ["a"], []],
    ['"a\nb"', "a b", "a"],
  ]) {
    const file = `${HEAD}key: ${written}\n---\nBody`;
    assert.deepEqual(
      [await agrees(file, { key: same }), await agrees(file, { key: other })],
      [true, false],
      written,
    );
  }
});

test("a file saved on Windows agrees", async () => {
  const file = `\uFEFF${HEAD.replace("---", "--- ")}key: |\n  b\n  ---\n---`.replaceAll("\n", "\r\n");
  assert.ok(await agrees(file, { key: "b\n---\n" }));
});

test("nothing can be added, repeated or left open", async () => {
  assert.ok(await agrees(`${HEAD}key: 1\n---\n`, { key: 1 }));
  for (const file of [
    `${HEAD}key: 1\nallowed-tools: Bash\n---\n`,
    `${HEAD}key: 2\nkey: 1\n---\n`,
    `${HEAD}key: 1\n`,
    `\n${HEAD}key: 1\n---\n`,
    `${HEAD}key: [!a, 1]\n---\n`,
    "---\n---\n",
  ]) {
    assert.equal(await agrees(file, { key: 1 }), false, file);
  }
});
