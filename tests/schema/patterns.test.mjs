import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "mcp-wasm-client";
import { z } from "zod";
import { seeded } from "../support/seeded.mjs";

function engineRegExp(pattern) {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(pattern, flags);
    } catch {}
  }
}

/** One check for all the texts, so that later ones run on remembered moves. */
async function assertAgreesWithEngine(pattern, texts) {
  const issues = await validate({ items: { pattern } }, texts);
  const refused = issues.map(({ path }) => texts[path.slice(1)]);
  const engine = engineRegExp(pattern);
  assert.deepEqual(
    refused,
    texts.filter((text) => !engine.test(text)),
    `pattern ${pattern}`,
  );
}

test("random patterns give the engine's verdicts", async () => {
  const { below, pick, several } = seeded(1);
  const ATOMS =
    String.raw`a b a b - . \d \w \W \s [ab] [^a] [\]a-] [] [^] é 😀 \u{1F600} \uD83D\uDE00 \p{L} \x61 \u0062 \. \n \cJ \0 \- \_ [\w-.] { } ]`.split(
      " ",
    );
  const QUANTIFIERS = [
    "",
    "",
    "",
    "",
    "*",
    "+",
    "?",
    "*?",
    "+?",
    "{2}",
    "{0}",
    "{1,}",
    "{0,2}",
    "{1,3}?",
    "{1,2000}",
  ];
  const GROUPS = ["(", "(", "(?:", "(?<n>", "(?=", "(?!", "(?<=", "(?<!"];
  const term = (depth) => {
    if (below(6) === 0) return pick(["^", "$", "\\b", "\\B"]);
    return (
      (depth > 0 && below(3) === 0 ? `${pick(GROUPS)}${alternatives(depth - 1)})` : pick(ATOMS)) +
      pick(QUANTIFIERS)
    );
  };
  const sequence = (depth) => several(3, () => term(depth)).join("");
  const alternatives = (depth) => [sequence(depth), ...several(below(3), () => sequence(depth))].join("|");
  const text = () => several(7, () => pick([..."aaabb1-._ \né😀á{", "\ud83d"])).join("");
  let compared = 0;
  while (compared < 4000) {
    const pattern = below(2) ? `^(?:${alternatives(3)})$` : alternatives(3);
    // V8 also tries an empty match between the halves of a surrogate pair, which the standard does not.
    const texts = Array.from({ length: 30 }, text).filter(
      (text) => !(/\\B|\(\?<?!/.test(pattern) && /😀/.test(text)),
    );
    if (!engineRegExp(pattern)) continue;
    await assertAgreesWithEngine(pattern, texts);
    compared++;
  }
});

test("zod's patterns give the engine's verdicts on valid and damaged texts", async () => {
  const { below, pick } = seeded(2);
  const samples = [
    [z.email(), "first.last+tag@mail.example.com"],
    [z.uuid(), "123e4567-e89b-42d3-a456-426614174000"],
    [z.iso.datetime({ offset: true }), "2024-02-29T23:59:59.123+01:00"],
    [z.iso.duration(), "P1Y2M3DT4H5M6.5S"],
    [z.base64(), "aGVsbG8sIHdvcmxkIQ=="],
    [z.hostname(), `${"a".repeat(63)}.b-c.example.com`],
    [z.ipv4(), "192.168.0.255"],
    [z.ipv6(), "2001:db8::8a2e:370:7334"],
    [z.emoji(), "😀🎉"],
    [z.string().endsWith(".json"), "settings.json"],
  ];
  for (const [type, valid] of samples) {
    const { pattern } = z.toJSONSchema(type);
    assert.deepEqual(await validate({ pattern }, valid), []);
    const damage = () =>
      [...valid].toSpliced(below(valid.length), below(2), pick([..."a0.-@:=! ", ""])).join("");
    await assertAgreesWithEngine(pattern, Array.from({ length: 90 }, damage));
  }
});

test("backreferences, long counts and old escapes work on everyday texts", async () => {
  await assertAgreesWithEngine(String.raw`^(['"]).*\1$`, [`"${"text ".repeat(100)}"`, `"mixed'`]);
  await assertAgreesWithEngine(String.raw`\b(?<word>\w+) \k<word>\b`, ["it is is twice", "it is only once"]);
  await assertAgreesWithEngine(String.raw`^(?:(\d)\1)+$`, ["1122", "1123"]);
  await assertAgreesWithEngine("^.{1,65535}$", ["", "a".repeat(65535), "a".repeat(65536)]);
  await assertAgreesWithEngine(String.raw`^\101\c$`, ["A\\c", "A"]);
});

test("catastrophic patterns give verdicts on hostile texts", async () => {
  const hostile = `${"a".repeat(50_000)}!`;
  const patterns = [
    "^(a+)+$",
    "^(a|a)*$",
    "(a|aa)+$",
    "a*a*a*a*a*b",
    "^(a*)*$",
    "(.*a){20}$",
    "^(?=(a+)+$)",
    String.raw`^(\w+\s?)*$`,
  ];
  for (const pattern of patterns) {
    assert.equal((await validate({ pattern }, hostile)).length, 1, pattern);
    assert.deepEqual(await validate({ patternProperties: { [pattern]: false } }, { [hostile]: 1 }), []);
  }
  assert.deepEqual(await validate({ pattern: "(a|a)*$" }, hostile), []);
});

test("what cannot be bounded is a limit", async () => {
  const hostile = `${"a".repeat(50_000)}!`;
  const patterns = [
    String.raw`^(a+)+\1$`,
    String.raw`(a*)a*a*\1b`,
    "^(a|a){0,2000}$",
    "(?=(?=(?=a*b|a)a*b|a)a*b)c",
    "(?<=(?<=b.*)a*)c",
    "((a{999}){999}){999}",
    "(?:a{90000}){0}".repeat(5000),
    `${"(".repeat(1000)}a${")".repeat(1000)}`,
    "a".repeat(200_000),
  ];
  for (const pattern of patterns) {
    await assert.rejects(validate({ pattern }, hostile), { kind: "limit" }, pattern.slice(0, 40));
  }
});

test("a pattern with more states than are remembered stays right", async () => {
  const { pick } = seeded(3);
  const text = () => Array.from({ length: 300 }, () => pick("ab")).join("");
  await assertAgreesWithEngine("^[ab]*a(?![ab]{3}b{9})[ab]{11}$", Array.from({ length: 40 }, text));
  await assertAgreesWithEngine("a[ab]{12}$", Array.from({ length: 80 }, text));
});

test("long honest texts pass", async () => {
  const { pattern } = z.toJSONSchema(z.base64());
  assert.deepEqual(await validate({ pattern }, "QUJD".repeat(2_500_000)), []);
  const chinese = Array.from({ length: 1_000_000 }, (_, index) =>
    String.fromCharCode(0x4e00 + ((index * 31) % 5000)),
  );
  assert.deepEqual(await validate({ pattern: "^[^<>]*$" }, chinese.join("")), []);
});
