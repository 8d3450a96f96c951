import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "mcp-wasm-client";
import { declared, FORMATS, fakeServer, hostOf, namesOf, run, tool, turnOf } from "./support.mjs";

test("names are valid, unique, stable and lead back to their tool", async (t) => {
  const long = "x".repeat(100);
  const tools = [
    "a.b",
    "a_b",
    "a/b",
    "b__c",
    "c",
    "_c",
    "天气",
    "天氣",
    "__proto__",
    `${long}1`,
    `${long}2`,
  ].map((name) => tool(name));
  const names = ["a", "a_", "a__b", "a b", "a.b", "9", "", "服务", "__proto__", `${long}1`, `${long}2`];
  const servers = names.map((name) => [name, fakeServer(tools)]);
  const { host, audit } = await hostOf(t, Object.fromEntries(servers));
  const entries = host.catalogue();
  assert.equal(new Set(entries.map(({ name }) => name)).size, names.length * tools.length);
  for (const entry of entries) {
    assert.match(entry.name, /^[a-zA-Z_][a-zA-Z0-9_-]{0,62}$/);
    await run(host, [[entry.name]]);
    assert.deepEqual([audit.at(-1).server, audit.at(-1).tool], [entry.server, entry.tool.name]);
  }
  for (const name of names) {
    const alone = await hostOf(t, { [name]: fakeServer(tools.toReversed()) });
    const among = entries.filter(({ server }) => server === name).map((entry) => entry.name);
    assert.deepEqual((await namesOf(alone.host)).reverse(), among);
  }
});

test("a tool named after another's stand-in takes nothing from it", async (t) => {
  const server = fakeServer([tool("a.b")]);
  const { host } = await hostOf(t, { s: server });
  const [standIn] = await namesOf(host);
  server.setTools([tool("a.b"), tool(standIn.slice(3))]);
  assert.equal(new Set(await namesOf(host)).size, 2);
});

test("filters hide tools and block calls to them, and single tools can be switched", async (t) => {
  const tools = ["get", "put", "delete_a", "delete_b"].map((name) => tool(name));
  const { host } = await hostOf(t, {
    i: { ...fakeServer(tools), includeTools: ["get", "put"], excludeTools: ["put"] },
    e: { ...fakeServer(tools), excludeTools: ["delete*"] },
  });
  assert.deepEqual(await namesOf(host), ["i__get", "e__get", "e__put"]);
  assert.match((await run(host, [["e__delete_a"]]))[0], /Unknown tool/);
  host.setToolEnabled("i", "get", false);
  for (const [server, name] of [
    ["i", "put"],
    ["i", "delete_b"],
    ["e", "delete_a"],
  ])
    host.setToolEnabled(server, name, true);
  const expected = ["i__put", "i__delete_b", "e__get", "e__put", "e__delete_a"];
  assert.deepEqual([await namesOf(host), host.catalogue().length], [expected, 8]);
  const restored = await hostOf(
    t,
    Object.fromEntries(host.servers().map(({ name, config }) => [name, config])),
  );
  assert.deepEqual(await namesOf(restored.host), expected);
});

test("a query ranks by relevance", async (t) => {
  const described = (tools) =>
    fakeServer(Object.entries(tools).map(([name, description]) => tool(name, { description })));
  const { host } = await hostOf(t, {
    github: described({
      listIssues: "List the issues of a repository.",
      createIssue: "Open a new issue.",
      search: "Search code.",
    }),
    mail: described({ send_message: "Send an email to someone.", search: "Search messages." }),
    misc: described({
      forecast: "Get the weather for a city.",
      tq: "查询城市的天气预报",
      resume: "Résumé d'un document",
      pogoda: "Погода",
    }),
  });
  for (const [query, best] of Object.entries({
    "Please create an issue for this": "github__createIssue",
    "what's the WEATHER in Oslo?": "misc__forecast",
    "sending emails": "mail__send_message",
    "search my mail": "mail__search",
    "search GitHub": "github__search",
    明天天气怎么样: "misc__tq",
    résumé: "misc__resume",
    "погода завтра": "misc__pogoda",
  })) {
    assert.deepEqual(await namesOf(host, { query, limit: 1 }), [best], query);
  }
  const all = await namesOf(host);
  assert.deepEqual(await namesOf(host, { query: "zzz", limit: 3 }), all.slice(0, 3));
  assert.deepEqual(await host.tools("gemini", { limit: 0 }), []);
});

async function convert(t, inputSchema, format) {
  const server = fakeServer([tool("a", { inputSchema })]);
  const { host } = await hostOf(t, { s: server });
  return { host, server, schema: declared(await host.tools(format))[0].schema };
}

const string = { type: "string" };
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
  assert.deepEqual([schema.properties.list.items, schema.properties.any.anyOf], [{}, [object({})]]);
  assert.deepEqual(schema.$defs.key, {
    type: "string",
    description: "Must match the regular expression ^(?!x)",
  });
  assert.match((await run(host, [["s__a", { key: "x" }]]))[0], /Invalid arguments/);
  assert.deepEqual((await convert(t, { type: "object" }, "gemini")).schema, object({}));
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
