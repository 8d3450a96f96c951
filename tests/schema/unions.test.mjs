// Large unions fit the budget, and skipping alternatives by their tags changes no verdict.
import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { validate } from "mcp-wasm-client";
import { seeded } from "../support/seeded.mjs";

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const paths = async (schema, value) => (await validate(schema, value)).map(({ path }) => path);

test("a titled enum of 5,000 choices checks 50,000 values", async () => {
  const oneOf = times(5000, (code) => ({ const: code, title: `Code ${code}` }));
  const codes = times(50_000, (index) => index % 5000);
  assert.deepEqual(await paths({ items: { oneOf } }, [...codes, -1]), ["/50000"]);
});

for (const keyword of ["oneOf", "anyOf"]) {
  test(`${keyword} of 1,000 tagged events checks 20,000 of them`, async () => {
    const fields = Object.fromEntries(times(8, (index) => [`f${index}`, { type: "integer", minimum: 0 }]));
    const base = { type: "object", properties: { version: { const: 2 }, ...fields } };
    const event = (index) => ({
      allOf: [{ $ref: "#/$defs/base" }, { properties: { type: { enum: [`e${index}`] } } }],
    });
    const alternatives = [{ type: "null" }, ...times(1000, (index) => ({ $ref: `#/$defs/${index}` }))];
    const schema = { $defs: { base, ...times(1000, event) }, items: { [keyword]: alternatives } };
    const rows = times(20_000, (index) => ({ version: 2, f0: index, f7: 1, type: `e${index % 1000}` }));
    const wrong = [{ type: "other" }, { type: "e7", f0: -1 }];
    assert.deepEqual(await paths(schema, [...rows, null, ...wrong]), ["/20001", "/20002"]);
  });
}

test("a union of 200 shapes without tags checks 20,000 rows", async () => {
  const shape = (index) => ({
    type: "object",
    properties: { [`Variant${index}`]: { type: "object" } },
    required: [`Variant${index}`],
    additionalProperties: false,
  });
  const rows = times(20_000, (id) => ({ [`Variant${id % 200}`]: { id, name: "a row" } }));
  assert.deepEqual(await paths({ items: { oneOf: times(200, shape) } }, rows), []);
});

test("a recursive union whose variants extend a base is not exponential", async () => {
  const base = { properties: { children: { items: { $ref: "#" } } } };
  const variant = (kind) => ({ $ref: "#/$defs/base", properties: { kind: { const: kind } } });
  const tree = times(100, () => 0).reduce((child) => ({ children: [child], kind: "c" }), { kind: "a" });
  assert.deepEqual(await paths({ $defs: { base }, oneOf: ["a", "b", "c"].map(variant) }, tree), []);
});

test("random tagged unions give Ajv's verdicts", async () => {
  const { below, pick, several } = seeded(5);
  const tag = () => pick(["a", "b", "c", 0, 1, "1", true, null, [], { a: 1 }]);
  const demand = () =>
    pick([{ const: tag() }, { enum: [tag(), "d"] }, { type: "string" }, { not: { const: tag() } }]);
  const record = (make) => Object.fromEntries(several(3, () => [pick(["x", "y", "0", "length"]), make()]));
  const alternative = () =>
    pick([
      demand,
      () => ({ properties: record(demand) }),
      () => ({ properties: record(demand), required: ["x"] }),
      () => ({ properties: record(() => ({ properties: record(demand) })) }),
      () => ({ allOf: [alternative(), demand()] }),
    ])();
  const value = () => pick([tag, () => [tag()], () => record(tag), () => record(() => record(tag))])();
  const ajv = new Ajv({ strict: false, validateSchema: false, code: { optimize: false } });
  ajv.opts.unevaluated = false;
  for (let round = 0; round < 400; round++) {
    const union = { [pick(["oneOf", "anyOf"])]: times(2 + below(6), alternative) };
    const [oracle, values] = [ajv.compile(union), times(40, value)];
    const expected = values.flatMap((item, index) => (oracle(item) ? [`/${index}`] : []));
    assert.deepEqual(
      await paths({ items: { not: union } }, values),
      expected,
      JSON.stringify({ union, values }),
    );
  }
});
