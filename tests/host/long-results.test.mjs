// Results that are cut, and reading the rest of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../support/seeded.mjs";
import { declared, FORMATS, fakeServer, hostOf, run, said, tool, turnOf } from "./support.mjs";

const log = (name, lines = 20_000) =>
  `${Array.from({ length: lines }, (_, line) => `${name} line ${line} 😀`).join("\n")}\nVERDICT ${name}`;
const uriIn = (told) => /result:\w+/.exec(told)?.[0];
const PNG = { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" };

/** `s__log` gives `log(name, lines)`, and `s__echo` its argument. */
function logs(t, options) {
  const answer = ({ name, arguments: args }) => (name === "log" ? said(log(args.name, args.lines)) : args);
  return hostOf(t, { s: fakeServer([tool("log"), tool("echo")], { "tools/call": answer }) }, options);
}

const read = async (host, args, options) => (await run(host, [["read_resource", args]], options))[0];

/** The text in what is appended to a conversation. */
function textIn(value, key) {
  if (typeof value === "string") return ["text", "content", "output", "error"].includes(key) ? value : "";
  return Object.entries(value)
    .map(([name, member]) => textIn(member, name))
    .join("");
}

for (const format of FORMATS) {
  test(`${format}: a long result gives its ends, and read_resource the rest`, async (t) => {
    const { host, asked, audit } = await logs(t);
    const told = async (name, args, options) =>
      textIn(await host.runToolCalls(format, turnOf(format, [[name, args]]), options));
    let card;
    const cut = await told("s__log", { name: "a" }, { onCall: (call) => (card = call) });
    assert.ok(cut.length <= 50_000 && cut.length > 49_900 && cut.isWellFormed(), `${cut.length}`);
    assert.match(cut, /^a line 0 .*VERDICT a$/s);
    assert.equal(card.result.content[0].text, log("a"));

    const uri = uriIn(cut);
    assert.match(await told("read_resource", { uri, find: "LINE 9999 " }), /a line 9999 /);
    const viaSearch = { name: "read_resource", arguments: { uri, offset: log("a").indexOf("a line 9999 ") } };
    assert.match(await told("call_tool", viaSearch), /^a line 9999 /);
    assert.deepEqual([asked.length, audit.length], [1, 1]);

    for (const extra of [{ isError: true }, { content: [...said(log("b")).content, PNG] }]) {
      const text = await told("s__echo", { ...said(log("b")), ...extra });
      assert.ok(text.length <= 50_000 && text.includes("VERDICT b"), `${text.length}`);
    }
  });

  test(`${format}: read_resource ends every list that is not empty`, async (t) => {
    const { host } = await logs(t);
    const names = async (options) => declared(await host.tools(format, options)).map(({ name }) => name);
    assert.deepEqual(await names(), ["s__log", "s__echo", "read_resource"]);
    assert.deepEqual(await names({ search: true }), ["search_tools", "call_tool", "read_resource"]);
    assert.deepEqual(await names({ limit: 1 }), ["s__log", "read_resource"]);
    assert.deepEqual(await names({ readResource: false }), ["s__log", "s__echo"]);
    await host.removeServer("s");
    assert.deepEqual(await names(), []);
  });
}

test("pages and passages give all of any text, within the limit and in whole characters", async (t) => {
  const { host } = await logs(t);
  const { below, pick } = seeded(24);
  for (let round = 0; round < 30; round++) {
    const options = { maxResultLength: 200 + below(400) };
    const text = `x${Array.from({ length: 1500 }, () => pick(["😀", "é", "\n", "ab", "😀😀", "(.*)"])).join("")}x`;
    const [cut] = await run(host, [["s__echo", said(text)]], options);
    const [, head, from, to, tail] = /^(.*)\n\[Characters (\d+) to (\d+) of .*?\]\n(.*)$/s.exec(cut);
    assert.deepEqual([head, tail], [text.slice(0, from), text.slice(to)]);
    const follow = async (args, visit) => {
      for (let offset = 0; offset !== undefined; ) {
        const told = await read(host, { uri: uriIn(cut), offset, ...args }, options);
        assert.ok(told.length <= options.maxResultLength && !told.includes("\uFFFD"), told);
        visit(told);
        offset = /with offset (\d+)\.\]$/.exec(told)?.[1];
      }
    };
    let paged = "";
    await follow({}, (told) => (paged += told.slice(0, told.lastIndexOf("\n["))));
    assert.equal(paged, text);

    const [find, seen] = ["(.*)ab", new Set()];
    await follow({ find }, (told) => {
      for (const [, offset, passage] of told.matchAll(/\[offset (\d+)\]\n([^[]*)\n/g)) {
        assert.ok(text.startsWith(passage, offset));
        for (const { index } of passage.matchAll(/\(\.\*\)ab/g)) seen.add(Number(offset) + index);
      }
    });
    assert.equal(seen.size, text.split(find).length - 1);
  }
});

test("the results of a turn share 200,000 characters, of which the short ones keep all theirs", async (t) => {
  const { host } = await logs(t);
  const calls = [..."abcdefgh"].map((name) => ["s__log", { name }]);
  const total = (texts) => texts.reduce((sum, { length }) => sum + length, 0);
  const told = await run(host, [...calls, ["s__log", { name: "short", lines: 500 }]]);
  assert.ok(total(told) <= 200_000 && total(told) > 199_000, `${total(told)}`);
  assert.equal(told.pop(), log("short", 500));
  const pages = await run(
    host,
    told.map((cut) => ["read_resource", { uri: uriIn(cut) }]),
  );
  assert.ok(total(pages) <= 200_000);
  for (const [index, page] of pages.entries()) {
    assert.ok(log("abcdefgh"[index]).startsWith(page.slice(0, page.lastIndexOf("\n["))));
  }

  const [{ execute, toContent }, , reader] = await host.tools("functions");
  const textOf = async (args) => toContent(await execute(args))[0].text;
  const together = await Promise.all([..."ijklmnop"].map((name) => textOf({ name })));
  assert.ok(total(together) <= 200_000, `${total(together)}`);
  const found = await reader.execute({ uri: uriIn(together[0]), find: "line 9999 " });
  assert.match(found.content[0].text, /i line 9999 /);
  assert.ok((await textOf({ name: "alone" })).length > 49_900);
});

test("a stored result is written out again in the same words", async (t) => {
  const { host } = await logs(t);
  const { execute, toModelOutput } = (await host.tools("ai-sdk")).s__log;
  const output = await execute({ name: "a" });
  const later = (await (await logs(t)).host.tools("ai-sdk")).s__log;
  assert.deepEqual(later.toModelOutput({ output: structuredClone(output) }), toModelOutput({ output }));
});

test("the oldest go once 20 million characters are kept, and the model is told to ask for less", async (t) => {
  const { host } = await logs(t);
  const uris = [];
  for (const letter of "abc") {
    uris.push(uriIn((await run(host, [["s__echo", said(letter.repeat(7_000_000))]]))[0]));
  }
  assert.match(await read(host, { uri: uris[0] }), /^Error: .*no longer kept.*for less/);
  assert.match(await read(host, { uri: uris[1] }), /^bbb/);
});

test("without read_resource, a cut names no URI", async (t) => {
  const { host } = await logs(t);
  const options = { readResource: false };
  const [cut] = await run(host, [["s__log", { name: "a" }]], options);
  assert.match(cut, /ask it for less/);
  assert.doesNotMatch(cut, /result:|read_resource/);
  assert.match(await read(host, { uri: "a://1" }, options), /Unknown tool/);
});

test("a read that is badly written says what is wrong, and fillers count as left out", async (t) => {
  const { host } = await logs(t);
  const uri = uriIn((await run(host, [["s__log", { name: "a" }]]))[0]);
  for (const [args, expected] of [
    [{ uri, server: null, offset: "", find: "" }, /^a line 0 /],
    [{ uri, offset: 1e12 }, /only \d+ characters/],
    [{ uri, find: "absent" }, /Not found/],
    [{ uri, offset: -1 }, /offset must be/],
    [{ uri, find: 1 }, /find must be/],
    [{}, /needs a uri/],
  ]) {
    assert.match(await read(host, args), expected);
  }
  assert.deepEqual(await host.tools("anthropic", { limit: 0 }), []);
});
