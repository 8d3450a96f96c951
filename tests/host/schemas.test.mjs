import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "mcp-wasm-client";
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
