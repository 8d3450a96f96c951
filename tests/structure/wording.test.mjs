// src/js/wording.rs puts Rust's names into messages by matching phrases, which a reworded message would lose.
import assert from "node:assert/strict";
import { test } from "node:test";
import { list, read } from "../../scripts/lib/files.mjs";

const TABLE = "src/js/wording.rs";
const phrases = Array.from(read(TABLE).matchAll(/^ {4}\(\s*"((?:[^"\\]|\\.)*)",/gm), ([, phrase]) => phrase);
const source = list("src", /\.rs$/)
  .filter((file) => file !== TABLE)
  .map((file) => read(file).replace(/^\s*\/\/.*|\\\n\s*/gm, ""))
  .join("\n");

test("each phrase that is reworded for Rust apps is in a message, and could be in no key", () => {
  assert.ok(phrases.length > 20);
  const isUseless = (phrase) => !source.includes(phrase) || !/[ .(]/.test(phrase);
  assert.deepEqual(phrases.filter(isUseless), []);
});

test("each limit that a message names has a Rust name", () => {
  const unnamed = source.match(/limits\.max[A-Z]\w+/g).filter((name) => !phrases.includes(name));
  assert.deepEqual(unnamed, []);
});
