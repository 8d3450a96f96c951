// Schemas that are slightly wrong, as real servers write them, are read as meant.
import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "mcp-wasm-client";

async function assertVerdicts(schema, accepted, refused) {
  for (const value of [...accepted, ...refused]) {
    const isValid = (await validate(schema, value)).length === 0;
    assert.equal(isValid, accepted.includes(value), JSON.stringify({ schema, value }));
  }
}

test("nullable allows null beside any other keyword, and nothing else", async () => {
  const $defs = { text: { type: "string" } };
  const spellings = [
    { type: "string" },
    { type: "string", enum: ["a"] },
    { $ref: "#/$defs/text" },
    { allOf: [{ $ref: "#/$defs/text" }] },
    { oneOf: [{ const: "a" }, { const: "b" }] },
  ];
  for (const $schema of [undefined, "http://json-schema.org/draft-07/schema#"]) {
    for (const spelling of spellings) {
      const holding = (nullable) => ({ $schema, $defs, properties: { note: { ...spelling, nullable } } });
      await assertVerdicts(holding(true), [{ note: null }, { note: "a" }], [{ note: 1 }]);
      await assertVerdicts(holding(false), [{ note: "a" }], [{ note: null }]);
    }
  }
});

test("nullable is not inherited, and shows in the message", async () => {
  const schema = {
    type: "array",
    nullable: true,
    items: { $ref: "#/$defs/a" },
    $defs: { a: { type: "string" } },
  };
  await assertVerdicts(schema, [null, ["a"]], [[null]]);
  assert.deepEqual(await validate(schema, 1), [{ path: "", message: "must be of type array or null" }]);
});

test("an empty object may be spelt [] or null, and an empty list {}", async () => {
  for (const empty of [[], null]) {
    await assertVerdicts({ type: "object", properties: empty, $defs: empty }, [{}, { a: 1 }], [1]);
    await assertVerdicts({ properties: empty, additionalProperties: false }, [{}], [{ a: 1 }]);
    await assertVerdicts({ properties: { a: empty }, additionalProperties: false }, [{ a: 1 }], [{ b: 1 }]);
    await assertVerdicts({ type: "array", items: empty }, [[1, "a"]], [{}]);
    await assertVerdicts({ additionalProperties: empty, patternProperties: empty }, [{ a: 1 }], []);
    await assertVerdicts({ $ref: "#/$defs/any", $defs: { any: empty } }, [1], []);
    await assertVerdicts({ anyOf: [{ type: "string" }, empty] }, [1], []);
  }
  await assertVerdicts({ type: "object", required: {} }, [{}], [1]);
  await assert.rejects(validate({ properties: [{ type: "string" }] }, {}), { kind: "validation" });
  await assert.rejects(validate({ required: { a: true } }, {}), { kind: "validation" });
});

test("an exclusive bound may be a flag", async () => {
  await assertVerdicts(
    { minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: false },
    [0.5, 1],
    [0, 2],
  );
  await assertVerdicts(
    { minimum: 0, exclusiveMinimum: false, maximum: 1, exclusiveMaximum: true },
    [0],
    [-1, 1],
  );
  await assertVerdicts({ exclusiveMinimum: true }, [-1], []);
  assert.deepEqual(await validate({ minimum: 3, exclusiveMinimum: true }, 3), [
    { path: "", message: "must be greater than 3" },
  ]);
});

test("a property may say that it is required", async () => {
  await assertVerdicts({ properties: { a: { type: "object", required: true } } }, [{ a: {} }], [{ a: 1 }]);
});
