// Hostile schemas and values end in a verdict or a `limit`, and large honest ones pass.
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { validate } from "mcp-wasm-client";

const LIMIT = { name: "McpError", kind: "limit" };
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const nest = (depth, core, wrap) => times(depth, () => 0).reduce((inner) => wrap(inner), core);
const paths = async (schema, value) => (await validate(schema, value)).map(({ path }) => path);

afterEach(async () => assert.deepEqual(await paths({ type: "string" }, 1), [""], "the module still works"));

test("a $ref cycle that consumes nothing is a limit", async () => {
  await assert.rejects(validate({ $ref: "#" }, 1), LIMIT);
  const $defs = { a: { anyOf: [{ $ref: "#/$defs/b" }, false] }, b: { not: { $ref: "#/$defs/a" } } };
  await assert.rejects(validate({ $defs, $ref: "#/$defs/a" }, {}), LIMIT);
  await assert.rejects(validate({ $dynamicAnchor: "a", $dynamicRef: "#a" }, []), LIMIT);
});

test("exponential fan-out is a limit", async () => {
  const cases = [
    ["allOf", true, 1],
    ["anyOf", false, 1],
    ["oneOf", false, 1],
    ["allOf", { uniqueItems: true }, times(1000, String)],
    ["anyOf", { const: { a: [1] } }, { a: times(1000, String) }],
    ["allOf", { minLength: 9000 }, "😀".repeat(9000)],
    ["anyOf", { required: times(1000, String) }, { ...times(999, String) }],
    ["allOf", { unevaluatedItems: true }, times(1000, String)],
  ];
  for (const [keyword, leaf, value] of cases) {
    const level = (index) => ({ [keyword]: times(2, () => ({ $ref: `#/$defs/${index + 1}` })) });
    const $defs = { ...times(60, level), 60: leaf };
    const schema = { $defs, anyOf: [{ $ref: "#/$defs/0" }] };
    await assert.rejects(validate(schema, value), LIMIT, `${keyword} ${Object.keys(leaf)}`);
  }
});

test("a value that nests 512 deep is checked against a recursive schema", async () => {
  const node = {
    type: "object",
    properties: { next: { anyOf: [{ $ref: "#/$defs/link" }, { type: "null" }] } },
  };
  const $defs = { link: { allOf: [{ $ref: "#/$defs/node" }], unevaluatedProperties: false }, node };
  const schema = { $defs, $ref: "#/$defs/link" };
  assert.deepEqual(
    await paths(
      schema,
      nest(512, null, (next) => ({ next })),
    ),
    [],
  );
  assert.deepEqual(
    await paths(
      schema,
      nest(512, 1, (next) => ({ next })),
    ),
    ["/next".repeat(512)],
  );
  const deep = () => nest(512, 1, (item) => [item]);
  assert.deepEqual(await paths({ const: deep() }, deep()), []);
  assert.deepEqual(await paths({ uniqueItems: true }, [deep(), deep()]), [""]);
});

test("a recursive union whose tag comes last is not exponential", async () => {
  const variant = (op) => ({ type: "object", properties: { of: { $ref: "#" }, op: { const: op } } });
  const schema = { oneOf: [variant("abs"), variant("neg"), variant("sqrt"), { type: "number" }] };
  assert.deepEqual(
    await paths(
      schema,
      nest(200, 1, (of) => ({ of, op: "sqrt" })),
    ),
    [],
  );
});

test("values and schemas that are cyclic or absurdly deep are a limit", async () => {
  const cyclic = [];
  cyclic.push(cyclic, cyclic);
  for (const value of [cyclic, nest(100_000, 1, (item) => [item])]) {
    for (const schema of [{ items: { $ref: "#" } }, { uniqueItems: true }, { const: [[1]] }]) {
      await assert.rejects(validate(schema, value), LIMIT);
    }
  }
  await assert.rejects(validate({ allOf: cyclic }, 1), LIMIT);
  await assert.rejects(
    validate(
      nest(100_000, {}, (not) => ({ not })),
      1,
    ),
    LIMIT,
  );
  await assert.rejects(validate({ anyOf: times(200_000, () => ({})) }, 1), LIMIT);
  await assert.rejects(
    validate(
      nest(900, {}, (not) => ({ $id: "long/", not })),
      1,
    ),
    LIMIT,
  );
});

test("references into a constant cannot multiply the work of compiling", async () => {
  const chain = nest(500, "x".repeat(5_000_000), (inner) => ({ const: inner }));
  const allOf = times(500, (depth) => ({ $ref: `#/chain${"/const".repeat(depth)}` }));
  await assert.rejects(validate({ chain, allOf }, 1), LIMIT);
});

test("a value that throws when read is a limit", async () => {
  const value = Object.defineProperty({}, "a", { enumerable: true, get: () => assert.fail() });
  await assert.rejects(validate({ properties: { a: true } }, value), LIMIT);
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  assert.deepEqual(await paths({ items: { type: "object" } }, [proxy]), ["/0"]);
});

test("large honest results pass", async () => {
  const properties = {
    id: { type: "integer", minimum: 0 },
    code: { type: "string", pattern: "^[a-z]+-\\d+$" },
    state: { oneOf: times(20, (index) => ({ const: index })) },
  };
  const schema = { items: { properties, required: Object.keys(properties), additionalProperties: false } };
  const rows = times(400_000, (id) => ({ id, code: `row-${id}`, state: id % 20 }));
  rows.at(-1).id = -1;
  assert.deepEqual(await paths(schema, rows), ["/399999/id"]);
});

test("a huge enum and a long unique array are not quadratic", async () => {
  const names = times(200_000, (index) => `name ${index}`);
  assert.deepEqual(await paths({ uniqueItems: true, items: { enum: names } }, [...names, "other"]), [
    "/200000",
  ]);
  assert.deepEqual(
    await paths(
      { uniqueItems: true },
      times(700_000, (index) => index / 7),
    ),
    [],
  );
  const points = times(100_000, (x) => ({ x, y: 0 }));
  assert.deepEqual(await paths({ uniqueItems: true }, points), []);
  assert.deepEqual(await paths({ uniqueItems: true }, [...points, { y: 0, x: 7 }]), [""]);
});

test("issues are few and short", async () => {
  const issues = await validate({ items: { enum: times(10_000, String) } }, times(100_000, Number));
  assert.equal(issues.length, 100);
  assert.ok(issues.every(({ message }) => message.length < 1100));
});
