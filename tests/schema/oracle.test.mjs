// Random schemas and values, against Ajv. It leaves out `unevaluated*`, where Ajv departs from the standard.
import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { validate } from "mcp-wasm-client";
import { seeded } from "../support/seeded.mjs";

const { below, pick, several } = seeded(4);
const key = () => pick(["a", "b", "ab", "c"]);
const record = (make) => Object.fromEntries(several(3, () => [key(), make()]));
const names = () => [...new Set(several(2, key))];

function value(depth) {
  const inner = () => value(depth - 1);
  if (depth > 0 && below(4) > 0) return below(2) ? several(3, inner) : record(inner);
  return pick([null, true, false, 0, 1, 2, 1.5, -1, "", "a", "ab", "1", "😀"]);
}

function schema(depth) {
  if (below(8) === 0) return below(4) > 0;
  const inner = () => schema(depth - 1);
  const list = () => [inner(), ...several(2, inner)];
  const assertions = [
    () => ({ type: pick(["object", "array", "string", "number", "integer", "boolean", "null"]) }),
    () => ({ [pick(["min", "max"]) + pick(["imum", "Length", "Items", "Properties"])]: below(3) }),
    () => ({ [pick(["exclusiveMinimum", "exclusiveMaximum", "multipleOf"])]: 1 + below(2) }),
    () =>
      pick([{ const: value(1) }, { enum: [value(1), value(0)] }, { uniqueItems: true }, { pattern: "^a" }]),
    () => pick([{ required: names() }, { dependentRequired: record(names) }]),
  ];
  const applicators = [
    () => ({ [pick(["allOf", "anyOf", "oneOf"])]: list() }),
    () => ({ [pick(["not", "items", "additionalProperties", "propertyNames"])]: inner() }),
    () => ({ [pick(["properties", "patternProperties", "dependentSchemas"])]: record(inner) }),
    () => ({ prefixItems: list() }),
    // Apart, because Ajv skips `contains` beside `prefixItems` for an empty array.
    () => ({ allOf: [{ contains: inner(), minContains: below(3), maxContains: 2 }] }),
    () => ({ if: inner(), [pick(["then", "else"])]: inner() }),
  ];
  const keyword = () => pick(depth > 0 && below(3) > 0 ? applicators : assertions)();
  return Object.assign(keyword(), ...several(2, keyword));
}

test("random schemas give Ajv's verdicts", async () => {
  const ajv = new Ajv({ strict: false, allErrors: true, validateSchema: false, code: { optimize: false } });
  // Its tracking of evaluated properties throws on some of these schemas.
  ajv.opts.unevaluated = false;
  const verdicts = { true: 0, false: 0 };
  for (let round = 0; round < 1000; round++) {
    const candidate = schema(3);
    const oracle = ajv.compile(candidate);
    for (const data of Array.from({ length: 15 }, () => value(2))) {
      const valid = oracle(data);
      const context = JSON.stringify({ candidate, data });
      assert.equal((await validate(candidate, data)).length === 0, valid, context);
      // Under `not`, issues are not collected and the checker takes its short cuts.
      assert.equal((await validate({ not: candidate }, data)).length > 0, valid, context);
      verdicts[valid]++;
    }
  }
  assert.ok(verdicts.true > 3000 && verdicts.false > 3000);
});
