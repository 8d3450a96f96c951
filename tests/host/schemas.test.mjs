import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv2020 from "ajv/dist/2020.js";
import { validate } from "mcp-wasm-client";
import { toModelRequest } from "mcp-wasm-client/host";
import { seeded } from "../support/seeded.mjs";
import { declared, FORMATS, fakeServer, hostOf, run, tool, turnOf } from "./support.mjs";

async function convert(t, inputSchema, format) {
  const server = fakeServer([tool("a", { inputSchema })]);
  const { host } = await hostOf(t, { s: server });
  return { host, server, schema: declared(await host.tools(format))[0].schema };
}

const string = { type: "string" };
const any = { description: "Any value" };
const anyObject = { type: "object", properties: {}, additionalProperties: true };
const object = (properties, rest) => ({ type: "object", properties, ...rest });

test("a good schema is passed on as it is, in a copy", async (t) => {
  const data = { type: "array", pattern: "(?=x)" };
  const good = object(
    { pattern: string, definitions: object({ type: { enum: [data], default: data } }) },
    { required: ["pattern"] },
  );
  for (const format of FORMATS) {
    const { host, schema } = await convert(t, good, format);
    assert.deepEqual(schema, good);
    schema.properties.pattern.type = "spoilt";
    assert.deepEqual(declared(await host.tools(format))[0].schema, good);
  }
});

test("what an API refuses is repaired at any depth", async (t) => {
  const { schema, host } = await convert(
    t,
    object(
      {
        list: { type: ["array", "null"] },
        any: { anyOf: [{ type: "object" }] },
        key: { $ref: "#/$defs/key" },
      },
      { $defs: { key: { type: "string", pattern: "^(?!x)" } } },
    ),
    "openai-chat",
  );
  assert.deepEqual([schema.properties.list.items, schema.properties.any.anyOf], [any, [anyObject]]);
  assert.deepEqual(schema.properties.key, {
    type: "string",
    description: "Must match the regular expression ^(?!x)",
  });
  assert.match((await run(host, [["s__a", { key: "x" }]]))[0], /Invalid arguments/);
  assert.deepEqual((await convert(t, { type: "object" }, "gemini")).schema, anyObject);
});

test("a root that is no plain object becomes one that takes the same arguments", async (t) => {
  const byId = object({ kind: { const: "id" }, id: { type: "number" } }, { required: ["kind", "id"] });
  const byName = object(
    { kind: { const: "name" }, name: string },
    { required: ["kind", "name"], additionalProperties: false },
  );
  const [id, name] = [
    { kind: "id", id: 1 },
    { kind: "name", name: "x" },
  ];
  for (const [root, required, ...valid] of [
    [{ oneOf: [byId, byName] }, ["kind"], id, name],
    [{ anyOf: [{ $ref: "#/$defs/byId" }, { allOf: [byName] }], $defs: { byId } }, ["kind"], id, name],
    [
      { allOf: [byId, object({ also: { $ref: "#/allOf/0/properties/id" } })] },
      ["kind", "id"],
      { ...id, also: 2 },
    ],
    [
      { $ref: "#/$defs/n", $defs: { n: object({ id: { type: "number" }, next: { $ref: "#/$defs/n" } }) } },
      undefined,
      { next: {} },
    ],
  ]) {
    for (const format of FORMATS) {
      const { schema } = await convert(t, { type: "object", ...root }, format);
      assert.deepEqual(
        [Object.keys(schema).filter((key) => /Of$|ref/.test(key)), schema.required],
        [[], required],
      );
      for (const value of valid) assert.deepEqual(await validate(schema, value), []);
      assert.notDeepEqual(await validate(schema, { ...id, id: "wrong" }), []);
    }
  }
  const cyclic = await convert(t, { type: "object", anyOf: [{ $ref: "#/anyOf/0" }, byId] }, "anthropic");
  assert.equal(cyclic.schema.type, "object");
});

test("keys that Anthropic refuses are renamed, and the server gets its own back", async (t) => {
  const inputSchema = object(
    {
      $filter: string,
      "a b": { type: "array", items: object({ "ids[]": string }) },
      same: { $ref: "#/properties/$filter" },
    },
    { required: ["$filter"], additionalProperties: false },
  );
  const { host, server, schema } = await convert(t, inputSchema, "anthropic");
  const [filter, list] = Object.keys(schema.properties);
  const [ids] = Object.keys(schema.properties[list].items.properties);
  for (const key of [filter, list, ids]) assert.match(key, /^[a-zA-Z0-9_.-]{1,64}$/);
  const written = { [filter]: "f", [list]: [{ [ids]: "1" }], same: "s" };
  assert.deepEqual(await validate(schema, written), []);
  await host.runToolCalls("anthropic", turnOf("anthropic", [["s__a", written]]));
  assert.deepEqual(server.calls[0].arguments, { $filter: "f", "a b": [{ "ids[]": "1" }], same: "s" });
});

const propertiesOf = async (t, properties, rest, format = "openai-chat") =>
  (await convert(t, object(properties, rest), format)).schema.properties;

test("what is not valid JSON Schema is left out", async (t) => {
  const cases = [
    [{ type: "string", enum: null, description: null, title: 7, format: [] }, string],
    [{ type: ["string", "string[]"], title: "T" }, { title: "T" }],
    [{ type: ["string", "string"], enum: [], required: true }, { type: ["string"] }],
    [{ type: "any" }, any],
    ["string", any],
    [null, any],
    [true, any],
    [{ type: "number", minimum: "1", exclusiveMinimum: true, multipleOf: 0 }, { type: "number" }],
    [
      { type: "array", items: null, minItems: -1, uniqueItems: "yes" },
      { type: "array", items: any },
    ],
    [
      { type: "object", properties: [], required: ["a", "a", 1] },
      { ...anyObject, required: ["a"] },
    ],
    [
      { type: "string", anyOf: [], examples: "a", default: null },
      { ...string, default: null },
    ],
    [
      { type: "string", pattern: "^(?P<n>a)$" },
      { ...string, description: "Must match the regular expression ^(?P<n>a)$" },
    ],
    [{ $ref: "https://example.com/other.json" }, any],
    [{ $ref: "#/$defs/missing", type: "string" }, string],
    [{ description: "cut \ud83d" }, { description: "cut \uFFFD" }],
  ];
  for (const format of FORMATS) {
    const repaired = await propertiesOf(t, { ...cases.map(([given]) => given) }, {}, format);
    assert.deepEqual(
      Object.values(repaired),
      cases.map(([, expected]) => expected),
    );
  }
});

test("a number that was rounded on its way is not shown as the server's", async (t) => {
  const id = JSON.parse(
    '{"type":"integer","enum":[9007199254740993],"default":9007199254740993,"maximum":9223372036854775807,"minimum":0}',
  );
  assert.deepEqual(await propertiesOf(t, { id }), { id: { type: "integer", minimum: 0 } });
});

test("a grammar reads no repair as narrower", async (t) => {
  const number = { type: "number" };
  const pair = [number, number];
  const repaired = await propertiesOf(t, {
    map: { type: "object", additionalProperties: number },
    anything: {},
    open: { type: "array", prefixItems: pair },
    closed: { type: "array", items: pair, additionalItems: false },
    rest: { type: "array", prefixItems: [string], items: number },
    unanchored: { type: "string", pattern: "a+" },
  });
  assert.deepEqual(repaired, {
    map: object({}, { additionalProperties: number }),
    anything: any,
    open: { type: "array", prefixItems: pair, items: { anyOf: [number, any] } },
    closed: { type: "array", prefixItems: pair, items: number, maxItems: 2 },
    rest: { type: "array", prefixItems: [string], items: { anyOf: [string, number] } },
    unanchored: { ...string, description: "Must match the regular expression a+" },
  });
});

test("what a grammar cannot hold is put into words", async (t) => {
  const kept = ["^[a-z0-9_-]{1,64}$", "^(?:a|b)+\\.txt$", "^[a-z]{2}(-[A-Z]{2})?$", "^\\+[^/]*$"];
  const worded = [
    "^\\d+$",
    "^[\\w.]+$",
    "^a\\/b$",
    "^a$|^b$",
    "^a{$",
    "^a\\$",
    "^.{1,3000}$",
    "^(a{1,999}b)?$",
  ];
  const patterns = [...kept, ...worded].map((pattern) => ({ ...string, pattern }));
  const counts = [
    { ...string, maxLength: 999 },
    { ...string, minLength: 1, maxLength: 10_000 },
  ];
  for (const format of ["openai-chat", "openai-responses"]) {
    assert.deepEqual(Object.values(await propertiesOf(t, { ...[...patterns, ...counts] }, {}, format)), [
      ...patterns.slice(0, kept.length),
      ...worded.map((pattern) => ({
        ...string,
        description: `Must match the regular expression ${pattern}`,
      })),
      counts[0],
      { ...string, minLength: 1, description: "Its maxLength is 10000." },
    ]);
  }
  const all = { ...[...patterns, ...counts] };
  assert.deepEqual(await propertiesOf(t, all, {}, "anthropic"), all);
});

test("a grammar finds no key $ref that is not a reference", async (t) => {
  const data = { $ref: "other.json" };
  const inputSchema = object(
    { $ref: { ...string, examples: [data], "x-origin": data } },
    { required: ["$ref"] },
  );
  const { host, server, schema } = await convert(t, inputSchema, "openai-chat");
  const [standIn] = schema.required;
  assert.notEqual(standIn, "$ref");
  assert.deepEqual(schema.properties, { [standIn]: string });
  await run(host, [["s__a", { [standIn]: "#" }]]);
  assert.deepEqual(server.calls[0].arguments, { $ref: "#" });
});

test("an upper limit below the lower one is left out", async (t) => {
  const properties = {
    text: { $ref: "#/$defs/short", minLength: 5 },
    list: { type: "array", items: string, minItems: 3, maxItems: 1 },
  };
  assert.deepEqual(await propertiesOf(t, properties, { $defs: { short: { ...string, maxLength: 2 } } }), {
    text: { ...string, minLength: 5 },
    list: { type: "array", items: string, minItems: 3 },
  });
});

test("references are written out, but for those that lead back to themselves", async (t) => {
  const unit = { type: "string", enum: ["C", "F"], description: "A unit" };
  const $defs = {
    unit,
    unused: string,
    node: object({ next: { $ref: "#/$defs/node" } }),
    loop: { $ref: "#/$defs/loop" },
  };
  const properties = {
    direct: { $ref: "#/$defs/unit", description: "Which one" },
    wrapped: { allOf: [{ $ref: "#/$defs/unit" }], default: "C" },
    list: { $ref: "#/$defs/node" },
    loop: { $ref: "#/$defs/loop" },
  };
  const { schema } = await convert(t, object(properties, { $defs }), "openai-chat");
  const [name, ...others] = Object.keys(schema.$defs);
  const node = object({ next: { $ref: `#/$defs/${name}`, ...anyObject } });
  assert.deepEqual([schema.$defs[name], others], [node, []]);
  assert.deepEqual(schema.properties, {
    direct: { ...unit, description: "Which one" },
    wrapped: { ...unit, default: "C" },
    list: node,
    loop: any,
  });
});

test("references that double at each step, and deep nesting, give a schema of bounded size", async (t) => {
  const step = (_, index) =>
    object({ a: { $ref: `#/$defs/${index + 1}` }, b: { $ref: `#/$defs/${index + 1}` } });
  const $defs = { ...Array.from({ length: 60 }, step), 60: string };
  let deep = string;
  for (let level = 0; level < 100; level++) deep = { type: "array", prefixItems: [deep] };
  const { schema } = await convert(t, object({ top: { $ref: "#/$defs/0" }, deep }, { $defs }), "anthropic");
  assert.ok(JSON.stringify(schema).length < 100_000);
  assert.deepEqual(await validate(schema, { top: { a: { b: {} } } }), []);
  assert.notDeepEqual(await validate(schema, { top: { a: { b: 1 } } }), []);
});

test("any schema becomes a valid one that takes all that it took", async () => {
  const random = seeded(11);
  const pick = (...choices) => random.pick(choices);
  const some = (make) => Array.from({ length: pick(1, 2, 2, 3) }, make);
  const key = () => pick("a", "b", "c");
  const keyed = (make) => Object.fromEntries(some(() => [key(), make()]));
  const value = (depth) =>
    pick(
      () => pick(1, 2.5, "x", "ax", null, true),
      ...(depth > 0 ? [() => some(() => value(depth - 1)), () => keyed(() => value(depth - 1))] : []),
    )();
  function schemaOf(depth) {
    const sub = () => (depth > 0 ? schemaOf(depth - 1) : pick(true, false, {}, string, { type: "number" }));
    const keyword = () =>
      pick(
        () => ({ type: pick("object", "array", "string", "number", ["object", "null"]) }),
        () => ({ properties: keyed(sub) }),
        () => ({ properties: { [key()]: { $ref: pick("#", "#/$defs/d") } } }),
        () => ({ required: [key()] }),
        () => ({ [pick("allOf", "anyOf", "oneOf", "prefixItems")]: some(sub) }),
        () => ({ [pick("not", "items", "additionalProperties", "contains")]: sub() }),
        () => Object.fromEntries(["if", "then", "else"].map((name) => [name, sub()])),
        () => ({ patternProperties: { [pick("^a", "^(?!a)")]: sub() } }),
        () => ({ pattern: pick("^x$", "x", "^(?!a)") }),
        () => ({ $ref: "#/$defs/plain" }),
      )();
    return Object.assign({}, ...some(keyword));
  }
  const ajv = new Ajv2020({ strict: false });
  let taken = 0;
  for (let round = 0; round < 250; round++) {
    const plain = object(
      { a: { type: "string", pattern: "x" } },
      { additionalProperties: pick(true, false) },
    );
    const inputSchema = { ...schemaOf(2), type: "object", $defs: { d: schemaOf(1), plain } };
    const request = { messages: [], tools: [{ name: "a", inputSchema }] };
    const [{ schema }] = declared(
      (await toModelRequest(pick("openai-chat", "anthropic"), request, { model: "m" })).tools,
    );
    assert.ok(ajv.validateSchema(schema), JSON.stringify(schema));
    for (const given of Array.from({ length: 40 }, () => keyed(() => value(2)))) {
      if ((await validate(inputSchema, given)).length > 0) continue;
      taken++;
      assert.deepEqual(await validate(schema, given), [], JSON.stringify({ inputSchema, schema, given }));
    }
  }
  assert.ok(taken > 2000, `${taken} values were taken`);
});
