import assert from "node:assert/strict";
import { test } from "node:test";
import { parseExactJson, readableJson, stringifyExactJson } from "mcp-wasm-client/ui";
import { seeded } from "../support/seeded.mjs";

test("every digit that was written comes back, and other numbers stay numbers", () => {
  const text = '{"id":9007199254740993,"pi":3.14159265358979323846,"n":[1,-0.5,1e-7],"s":"9007199254740993"}';
  const value = parseExactJson(text);
  assert.deepEqual(value.n, [1, -0.5, 1e-7]);
  for (const write of [JSON.stringify, stringifyExactJson, readableJson]) assert.equal(write(value), text);
  assert.equal(stringifyExactJson([2n ** 64n]), "[18446744073709551616]");
});

test("a plain number is shown as it is, and a string stays a string", () => {
  const value = [2 ** 53, 6.022e23, Infinity, "9007199254740993", { rawJSON: "1" }];
  assert.equal(readableJson(value), JSON.stringify(value));
  assert.equal(readableJson(undefined), undefined);
});

test("storing makes no plain number exact, and no exact one plain", () => {
  const { below } = seeded(12);
  for (let run = 0; run < 2000; run++) {
    const digits = Array.from({ length: 1 + below(30) }, (_, place) => (place ? below(10) : 1 + below(9)));
    const text = `${below(2) ? "-" : ""}${digits.join("")}`;
    const [plain, exact] = parseExactJson(stringifyExactJson([JSON.parse(text), parseExactJson(text)]));
    assert.equal(plain, Number(text));
    assert.equal(JSON.stringify(exact), text);
  }
});
