import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "mcp-wasm-client";

const lines = async (...args) => (await validate(...args)).map(({ path, message }) => `${path} ${message}`);
const accepts = async (...args) => (await validate(...args)).length === 0;

test("each issue has a JSON Pointer and a reason", async () => {
  const row = {
    type: "object",
    properties: { id: { type: ["integer", "null"] }, "a/b~": { enum: ["x", 1] }, name: { maxLength: 2 } },
    required: ["id", "size", "name", "age"],
    additionalProperties: false,
  };
  const rows = [{ id: 1.5, "a/b~": 2, name: "long", extra: true }];
  assert.deepEqual(await lines({ properties: { rows: { items: row } } }, { rows }), [
    '/rows/0 must have the required property "size"',
    '/rows/0 must have the required property "age"',
    "/rows/0/id must be of type integer or null",
    '/rows/0/a~1b~0 must be one of ["x",1]',
    "/rows/0/name must have at most 2 characters",
    "/rows/0/extra is not allowed",
  ]);
  assert.deepEqual(await lines({ propertyNames: { maxLength: 1 } }, { a: 1, bc: 2 }), [
    "/bc is not an allowed property name",
  ]);
});

test("a wrong member is found wherever it stands among many", async () => {
  const indices = Array.from({ length: 200 }, (_, index) => index);
  const properties = Object.fromEntries(indices.map((index) => [`p${index}`, { type: "integer" }]));
  for (const wrong of indices) {
    const items = indices.map((index) => (index === wrong ? "text" : index));
    const entries = items.map((item, index) => [`p${index}`, item]);
    assert.deepEqual(await lines({ items: { type: "integer" } }, items), [
      `/${wrong} must be of type integer`,
    ]);
    for (const value of [entries, entries.toReversed()].map(Object.fromEntries)) {
      assert.deepEqual(await lines({ properties }, value), [`/p${wrong} must be of type integer`]);
      assert.equal(await accepts({ not: { properties } }, value), true);
    }
  }
});

test("a nullable object reports what is wrong inside it", async () => {
  const schema = { anyOf: [{ type: "object", properties: { age: { minimum: 0 } } }, { type: "null" }] };
  assert.deepEqual(await lines(schema, { age: -1 }), ["/age must be at least 0"]);
  assert.deepEqual(await lines(schema, "text"), [" must match one of its 2 alternatives"]);
});

test("the usual spellings of a dialect choose it", async () => {
  // Only 2020-12 looks at what stands beside a $ref.
  const schema = { definitions: { any: true }, $ref: "#/definitions/any", type: "string" };
  for (const scheme of ["http", "https"]) {
    for (const end of ["", "#"]) {
      const named = (draft) => ({ $schema: `${scheme}://json-schema.org/${draft}/schema${end}`, ...schema });
      assert.equal(await accepts(named("draft-07"), 1), true);
      assert.equal(await accepts(named("draft/2020-12"), 1), false);
    }
  }
  assert.equal(await accepts(schema, 1), false);
});

test("a schema that cannot be used is refused with its cause", async () => {
  const cases = [
    [{ $schema: "http://json-schema.org/draft-04/schema#" }, "unsupported", /draft-04/],
    [{ $schema: "https://example.com/dialect" }, "unsupported", /example\.com/],
    [{ properties: { unused: { $ref: "https://example.com/other.json" } } }, "validation", /other\.json/],
    [{ $ref: "#/$defs/missing" }, "validation", /missing/],
    [{ $ref: "#/constructor" }, "validation", /constructor/],
    [{ $ref: "#nowhere" }, "validation", /nowhere/],
    [{ type: "text" }, "validation", /type cannot be "text"/],
    [{ minimum: "1" }, "validation", /minimum/],
    [{ minLength: -1 }, "validation", /minLength/],
    [{ multipleOf: 0 }, "validation", /multipleOf/],
    [{ required: true }, "validation", /required/],
    [{ properties: { a: "string" } }, "validation", /properties/],
    [{ pattern: "(" }, "validation", /pattern/],
    ...[undefined, null, "{}", 1, []].map((schema) => [schema, "usage", /takes a schema/]),
  ];
  for (const [schema, kind, message] of cases) {
    await assert.rejects(validate(schema, {}), { name: "McpError", kind, message });
  }
});

test("sloppy but unambiguous schemas are read as meant", async () => {
  assert.equal(await accepts({ type: "object", required: null, properties: null }, {}), true);
  assert.deepEqual(await lines({ items: [{ type: "string" }], additionalItems: false }, ["a", 1]), [
    "/1 is not allowed",
  ]);
  const components = { "100%": { type: "string" } };
  assert.equal(await accepts({ components, $ref: "#/components/100%" }, 1), false);
});

test("keys that objects inherit are ordinary names", async () => {
  for (const key of ["__proto__", "constructor", "toString", "toJSON"]) {
    const own = (value) => JSON.parse(`{"${key}":${JSON.stringify(value)}}`);
    assert.equal(await accepts({ required: [key] }, {}), false);
    assert.equal(await accepts({ required: [key] }, own(1)), true);
    assert.equal(await accepts({ properties: own(false), dependentSchemas: own(false) }, {}), true);
    assert.equal(await accepts({ properties: own({ type: "string" }) }, own(1)), false);
    assert.equal(await accepts({ properties: {}, additionalProperties: false }, own(1)), false);
    assert.equal(await accepts({ const: own(1) }, own(2)), false);
    assert.equal(await accepts({ $defs: own({ type: "string" }), $ref: `#/$defs/${key}` }, 1), false);
    assert.equal(await accepts({ pattern: key }, "other"), false);
  }
});

test("an undefined property is absent, and what JSON cannot hold has no type", async () => {
  assert.equal(await accepts({ additionalProperties: false, const: {} }, { a: undefined }), true);
  assert.equal(await accepts({ required: ["a"] }, { a: undefined }), false);
  const type = ["object", "array", "string", "number", "boolean", "null"];
  for (const value of [undefined, Number.NaN, Infinity, 1n, () => {}, Symbol()]) {
    assert.equal(await accepts({ type }, value), false);
  }
});

test("multipleOf means decimals", async () => {
  const cents = Array.from({ length: 20_000 }, (_, count) => (count * 37) / 100);
  assert.deepEqual(await validate({ items: { multipleOf: 0.01 } }, cents), []);
  for (const [value, multipleOf] of [
    [19.991, 0.01],
    [1e-20, 0.1],
    [1e17, 3],
  ]) {
    assert.equal(await accepts({ multipleOf }, value), false);
  }
});

test("formats are checked only on request", async () => {
  const cases = [
    ["email", "ada@example.com", "ada@"],
    ["uri", "https://example.com/a?b#c", "example.com"],
    ["date", "2024-02-29", "2023-02-29"],
    ["date-time", "2024-01-01T10:00:00+01:00", "2024-01-01T10:00"],
  ];
  for (const [format, good, bad] of cases) {
    assert.equal(await accepts({ format }, bad), true);
    assert.equal(await accepts({ format }, good, { formats: true }), true);
    for (const text of [
      bad,
      `a:${"a".repeat(200_000)} `,
      `a@${"a-".repeat(100_000)}`,
      `a://${":".repeat(200_000)} `,
    ]) {
      assert.deepEqual(await lines({ format }, text, { formats: true }), [
        ` must have the format "${format}"`,
      ]);
    }
  }
  assert.equal(await accepts({ format: "colour" }, "x", { formats: true }), true);
});

test("a short list among other members is held to all of its keywords", async () => {
  const items = { type: "string" };
  const cases = [
    [{ items }, ["a", 1], ["/list/1 must be of type string"]],
    [{ items }, ["a", "b"], []],
    [{ items, type: "object" }, [], ["/list must be of type object"]],
    [{ items, minItems: 2 }, ["a"], ["/list must have at least 2 items"]],
    [{ items, prefixItems: [false] }, ["a"], ["/list/0 is not allowed"]],
    [{ items, not: true }, ["a"], ['/list must not match the schema in "not"']],
  ];
  for (const [list, value, expected] of cases) {
    assert.deepEqual(await lines({ properties: { list } }, { list: value, last: 0 }), expected);
    assert.deepEqual(await lines({ properties: { list } }, { list: value }), expected);
  }
});

test("a number that keeps its digits is a number, in a value and in a schema", async () => {
  const [big, next] = ["9007199254740993", "9007199254740992"].map(JSON.rawJSON);
  const integer = { type: "integer", minimum: 1 };
  assert.deepEqual(await lines(integer, big), []);
  assert.deepEqual(
    await lines({ properties: { id: integer, ids: { items: integer } } }, { id: big, ids: [big] }),
    [],
  );
  assert.deepEqual(await lines({ properties: { ids: { items: { type: "object" } } } }, { ids: [big] }), [
    "/ids/0 must be of type object",
  ]);
  assert.deepEqual(await lines({ maximum: 5 }, big), [" must be at most 5"]);
  assert.equal(await accepts({ minimum: big }, 5), false);
  assert.equal(await accepts({ uniqueItems: true }, [big, next]), true);
  assert.equal(await accepts({ uniqueItems: true }, [big, big]), false);
  const tagged = (id) => ({ properties: { id: { const: id } } });
  assert.equal(await accepts({ oneOf: [tagged(1), tagged(big)] }, { id: big }), true);
  const huge = JSON.rawJSON("12345678901234567890");
  assert.equal(await accepts({ const: { id: huge } }, { id: huge }), true);
  assert.equal(await accepts({ const: { ids: [big] } }, { ids: [big] }), true);
  assert.equal(await accepts({ enum: [{ id: 1 }] }, { id: big }), false);
  assert.equal(await accepts({ uniqueItems: true }, [{ id: big }, { id: next }]), true);
  assert.equal(await accepts({ type: "object" }, { rawJSON: "1" }), true);
});
