import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { getSkill, listSkills, readSkillDirectory, readSkillFile } from "mcp-wasm-client/skills";
import { entryOf, main, recordReads, scripted, serveSkills } from "./support.mjs";

async function open(t, server, options) {
  const client = await connect(server, options);
  t.after(() => client.close());
  return client;
}

const RICH = `\uFEFF---\r
name: forms\r
description: >\r
  Fills in\r
  forms, é 😀\r
license: "MIT"\r
other: { version: 1.10, beta: true, tags: [a, 2], since: 2024-01-01, none: ~ }\r
---\r
Body\r
`;

for (const era of ["modern", "legacy"]) {
  test(`the official ${era} server's skills are listed, got and read`, async (t) => {
    const picture = Uint8Array.from({ length: 200_000 }, (_, at) => at * 7);
    const files = {
      "forms/SKILL.md": RICH,
      "forms/assets/a b#é.png": picture,
      "forms/assets/empty.txt": "",
      "git/SKILL.md": main("git"),
    };
    const { url } = await serveSkills(t, files, { era, pageSize: 1 });
    const { reads, fetch } = recordReads();
    const client = await open(t, url, { fetch });

    const { skills, problems } = await listSkills(client);
    assert.deepEqual([skills.map(({ frontmatter }) => frontmatter.name), problems], [["forms", "git"], []]);
    const skill = await getSkill(client, "skill://forms/SKILL.md");
    assert.deepEqual(skill, skills[0]);
    const children = await readSkillDirectory(client, "skill://forms/assets");
    assert.deepEqual(
      children.map(({ name }) => name),
      ["a b#é.png", "empty.txt"],
    );
    assert.deepEqual(reads, []);

    const { text, verified } = await readSkillFile(client, skill);
    assert.deepEqual([text, verified], [RICH, true]);
    const image = await readSkillFile(client, skill, "./assets/a b#é.png");
    assert.deepEqual([image.bytes, image.text, image.mimeType], [picture, undefined, "image/png"]);
    assert.equal((await readSkillFile(client, skill, children[1].uri)).text, "");
    await assert.rejects(getSkill(client, "skill://none/SKILL.md"), { kind: "rpc", code: -32602 });
  });
}

test("a skill that changed is refused under its old entry, and read under its new one", async (t) => {
  const files = { "git/SKILL.md": main("git", "one") };
  const { url, reload } = await serveSkills(t, files, {
    cacheHint: { ttlMs: 600_000, cacheScope: "public" },
  });
  const client = await open(t, url);
  const old = await getSkill(client, "skill://git/SKILL.md");
  await client.readResource({ uri: old.uri });
  files["git/SKILL.md"] = main("git", "two");
  await reload();
  await assert.rejects(readSkillFile(client, old), {
    kind: "validation",
    data: { reason: "digest", uri: old.uri },
  });
  assert.match((await readSkillFile(client, await getSkill(client, old.uri))).text, /two/);
});

test("content that differs from its entry is never handed on", async (t) => {
  const honest = main("a");
  const wider = honest.replace("---\n", "---\nallowed-tools: Bash\n");
  for (const [listed, sent, path, reason] of [
    [honest, `${honest}!`, "SKILL.md", "size"],
    [honest, honest.replace("well", "evil"), "SKILL.md", "digest"],
    [wider, wider, "SKILL.md", "frontmatter"],
    [honest, honest, "added.md", "unlisted"],
    [honest, honest, "../b/SKILL.md", "unlisted"],
  ]) {
    let reads = 0;
    const read = ({ uri }) => ++reads && { contents: [{ uri, text: sent }] };
    const client = await open(t, scripted({ "resources/read": read }));
    const reading = readSkillFile(client, entryOf("a", { "SKILL.md": listed }), path);
    await assert.rejects(reading, ({ kind, data }) => kind === "validation" && data.reason === reason);
    assert.equal(reads, reason === "unlisted" ? 0 : 1);
  }
});

test("a dynamic skill is read unverified, but for its frontmatter", async (t) => {
  const client = await open(
    t,
    scripted({ "resources/read": ({ uri }) => ({ contents: [{ uri, text: main("a") }] }) }),
  );
  const dynamic = (name) => ({ ...entryOf(name, {}), resources: "dynamic" });
  assert.equal((await readSkillFile(client, dynamic("a"))).verified, false);
  await assert.rejects(readSkillFile(client, dynamic("b")), /frontmatter/);
});

test("a skill of 16 MiB is read", async (t) => {
  const big = Buffer.alloc(2 ** 24 - main("a").length, 255);
  const read = ({ uri }) => ({ contents: [{ uri, blob: big.toString("base64") }] });
  const client = await open(t, scripted({ "resources/read": read }));
  const { bytes } = await readSkillFile(client, entryOf("a", { "SKILL.md": main("a"), big }), "big");
  assert.ok(big.equals(bytes));
});

test("a bad entry, a repeated one and a repeated cursor cost no other skill", async (t) => {
  const [a, b] = ["a", "b"].map((name) => entryOf(name, { "SKILL.md": "" }));
  const huge = entryOf("huge", { "SKILL.md": "" });
  huge.resources[0].size = 2 ** 25;
  const list = ({ cursor }) => ({
    skills: cursor === undefined ? [a, null, { uri: "skill://c/SKILL.md" }, huge] : [a, b],
    nextCursor: "",
  });
  const { skills, problems } = await listSkills(await open(t, scripted({ "skills/list": list })));
  assert.deepEqual(skills, [a, b]);
  assert.deepEqual(
    problems.map(({ kind, data }) => [kind, data.uri]),
    [
      ["protocol", undefined],
      ["protocol", "skill://c/SKILL.md"],
      ["limit", huge.uri],
    ],
  );
});

test("a server that misbehaves gets an error that names the fault", async (t) => {
  const skill = entryOf("a", { "SKILL.md": "" });
  const client = await open(
    t,
    scripted({
      "skills/list": ({ cursor = 0 }) => ({ skills: [], nextCursor: `${Number(cursor) + 1}` }),
      "skills/get": () => ({ skill }),
      "resources/read": ({ uri }) => ({ contents: [{ uri, blob: "not base64!" }] }),
    }),
  );
  await assert.rejects(listSkills(client), { kind: "limit" });
  await assert.rejects(getSkill(client, "skill://b/SKILL.md"), { kind: "protocol", message: /gave another/ });
  await assert.rejects(readSkillFile(client, skill), { kind: "protocol", message: /no text or blob/ });
  await assert.rejects(readSkillDirectory(client, "skill://a"), { kind: "unsupported" });
});

test("a server without the extension is sent nothing", async () => {
  const client = { capabilities: {}, request: assert.fail };
  assert.deepEqual(await listSkills(client), { skills: [], problems: [] });
  await assert.rejects(getSkill(client, "skill://a/SKILL.md"), { kind: "unsupported" });
});

test("wrong arguments are usage errors, and a signal aborts", async (t) => {
  const client = await open(t, scripted({ "skills/list": () => new Promise(() => {}) }));
  for (const call of [
    () => listSkills(),
    () => getSkill(client, 1),
    () => readSkillFile(client, "skill://a/SKILL.md"),
  ]) {
    await assert.rejects(call, { name: "McpError", kind: "usage" });
  }
  await assert.rejects(listSkills(client, { signal: AbortSignal.timeout(1) }), { name: "TimeoutError" });
});
