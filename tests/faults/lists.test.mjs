// Broken tools, schemas that cannot be used, and odd cursors.
import assert from "node:assert/strict";
import { otherTools, textResult, tool, webPage } from "./mock/features.mjs";
import {
  call,
  EVERY_WIRE,
  fails,
  namesOf,
  READS,
  STREAMABLE,
  scenario,
  textOf,
  theme,
  until,
} from "./scenario.mjs";

const header = (name, type = "string") => ({
  inputSchema: { type: "object", properties: { a: { type, "x-mcp-header": name } } },
});
const names = async (client) => namesOf((await client.listTools()).tools);
const warned = (warnings, pattern) => until(() => warnings.some(({ message }) => pattern.test(message)));

const UNUSABLE = {
  "is a string": "nonsense",
  "has an unknown dialect": { $schema: "https://127.0.0.1/my-dialect", type: "object" },
  "refers to nothing": { type: "object", properties: { a: { $ref: "#/$defs/missing" } } },
  "refers to the network": { type: "object", properties: { a: { $ref: "https://127.0.0.1/schema.json" } } },
  "has a pattern that is none": { type: "object", properties: { a: { pattern: "([" } } },
};

theme("one broken tool", () => {
  for (const broken of [null, 7, "odd", [], {}, { name: 7, inputSchema: {} }]) {
    scenario(
      `${JSON.stringify(broken)} is left out`,
      STREAMABLE,
      { tools: [tool("a"), broken, tool("z")] },
      async ({ open, warnings }) => {
        assert.deepEqual(await names(await open()), ["a", "z"]);
        await warned(warnings, /tool/i);
      },
    );
  }

  for (const inputSchema of ["nonsense", 7, ["a"]]) {
    scenario(
      `with the inputSchema ${JSON.stringify(inputSchema)} is named`,
      EVERY_WIRE,
      { tools: [tool("a"), tool("odd", { inputSchema })] },
      async ({ open, warnings }) => {
        assert.deepEqual(await names(await open()), ["a"]);
        await warned(warnings, /odd/);
      },
    );
  }

  for (const fields of [header(""), header("a b"), header("a\r\nb"), header(7), header("A", "object")]) {
    scenario(
      `with the header ${JSON.stringify(fields.inputSchema.properties.a)} is named`,
      ["modern"],
      { tools: [tool("odd", fields), tool("z")] },
      async ({ open, warnings }) => {
        assert.deepEqual(await names(await open()), ["z"]);
        await warned(warnings, /odd/);
      },
    );
  }

  for (const [name, outputSchema] of Object.entries(UNUSABLE)) {
    const script = {
      tools: [tool("odd", { outputSchema }), tool("echo")],
      ...otherTools((x) => x.reply({ ...textResult("done"), structuredContent: { a: "x" } })),
    };
    scenario(
      `whose outputSchema ${name} is called, with a warning`,
      EVERY_WIRE,
      script,
      async ({ open, warnings }) => {
        const client = await open();
        assert.deepEqual(await names(client), ["odd", "echo"]);
        assert.equal(textOf(await call(client, "odd")), "done");
        await warned(warnings, /odd/);
      },
    );
  }

  const odd = ["__proto__", "constructor", "a b", "é世界", "x\ny"];
  scenario(
    "is not one with an odd name",
    ["legacy", "sse"],
    { tools: odd.map((name) => tool(name)) },
    async ({ open }) => {
      const client = await open();
      assert.deepEqual(await names(client), odd);
      for (const name of odd) assert.equal(textOf(await call(client, name)), name);
    },
  );

  scenario(
    "is not a list that is no list",
    EVERY_WIRE,
    { on: { "tools/list": (x) => x.reply({ tools: "all" }) } },
    async ({ open }) => fails((await open()).listTools(), "protocol"),
  );
});

const LISTS = {
  "tools/list": "tools",
  "prompts/list": "prompts",
  "resources/list": "resources",
  "resources/templates/list": "resourceTemplates",
};
const item = (name) => tool(name, { uri: `mock://${name}`, uriTemplate: `mock://${name}/{x}` });

// Each is [the pages as [cursor, names, nextCursor], the names to expect].
const BOOKS = {
  "an empty cursor": [
    [
      [undefined, "a", ""],
      ["", "b"],
    ],
    "ab",
  ],
  "empty pages": [
    [
      [undefined, "", "1"],
      ["1", "a", "2"],
      ["2", "", "3"],
      ["3", "b", null],
    ],
    "ab",
  ],
  "a cursor that repeats": [
    [
      [undefined, "a", "1"],
      ["1", "b", "1"],
    ],
    "ab",
  ],
  "an empty cursor that repeats": [
    [
      [undefined, "a", ""],
      ["", "b", ""],
    ],
    "ab",
  ],
  "cursors in a circle": [
    [
      [undefined, "a", "1"],
      ["1", "b", "2"],
      ["2", "c", "1"],
    ],
    "abc",
  ],
  "a cursor that is ignored": [
    [
      [undefined, "ab", ""],
      ["", "ab", ""],
    ],
    "ab",
  ],
  "cursors that are numbers": [
    [
      [undefined, "a", 0],
      [0, "b", 1],
      [1, "c"],
    ],
    "abc",
  ],
  "cursors that look like something else": [
    [
      [undefined, "a", "__proto__"],
      ["__proto__", "b", "null"],
      ["null", "c", " é\n"],
      [" é\n", "d"],
    ],
    "abcd",
  ],
};

theme("pages", () => {
  for (const [name, [pages, expected]] of Object.entries(BOOKS)) {
    const on = {};
    for (const [method, field] of Object.entries(LISTS)) {
      on[method] = (x) => {
        const [, letters, nextCursor] = pages.find(([cursor]) => cursor === x.params.cursor);
        x.reply({ [field]: [...letters].map(item), nextCursor });
      };
    }
    scenario(`with ${name} give each item once`, EVERY_WIRE, { on }, async ({ open }) => {
      const client = await open();
      for (const [method, field] of Object.entries(LISTS)) {
        const result = await READS[method](client);
        assert.deepEqual([namesOf(result[field]).join(""), result.nextCursor], [expected, undefined], method);
      }
    });
  }

  function numbered(x) {
    const page = Number(x.params.cursor ?? 0);
    x.reply({ tools: [tool(`t${page}`)], nextCursor: page < 399 ? String(page + 1) : undefined });
  }
  scenario(
    "are all read when there are hundreds",
    EVERY_WIRE,
    { on: { "tools/list": numbered } },
    async ({ open }) => {
      assert.deepEqual(
        await names(await open()),
        Array.from({ length: 400 }, (_, page) => `t${page}`),
      );
    },
  );

  scenario(
    "come one at a time when a cursor is given",
    STREAMABLE,
    { on: { "tools/list": numbered } },
    async ({ open }) => {
      const { tools, nextCursor } = await (await open()).listTools({ cursor: "" });
      assert.deepEqual([namesOf(tools), nextCursor], [["t0"], "1"]);
    },
  );

  for (const [name, failure] of Object.entries({
    "an error": (x) => x.fail(-32602, "Invalid cursor"),
    "a 500": webPage(500),
  })) {
    scenario(
      `are not cut short in silence by ${name}`,
      EVERY_WIRE,
      { on: { "tools/list": (x) => (x.params.cursor === "2" ? failure(x) : numbered(x)) } },
      async ({ open }) => fails((await open()).listTools(), "rpc|http"),
    );
  }
});
