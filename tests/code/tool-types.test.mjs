import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createServer as createAppServer } from "@modelcontextprotocol/server-basic-vanillajs";
import { connect } from "mcp-wasm-client";
import { toolTypes } from "mcp-wasm-client/code";
import { stdio } from "mcp-wasm-client/node";
import { list } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { ensureFastMcp, ensureMcpGrafana } from "../../scripts/lib/toolchain.mjs";
import { serveExample } from "../../www/examples/index.mjs";
import { everything, filesystem, python, workshopProgram } from "../e2e/support/programs.mjs";
import { serveHttp } from "../servers/http.mjs";
import { MODERN } from "../servers/revisions.mjs";
import { listen } from "../support/listen.mjs";
import { seeded } from "../support/seeded.mjs";
import { typeErrors } from "../support/type-check.mjs";

const object = (properties, rest) => ({ type: "object", properties, ...rest });
const string = { type: "string" };

/** Compiles each list's module as the argument of `connect`, and then `usage`. */
async function assertCompiles(t, lists, usage = "") {
  // Inside the project, so that the package is found by its name.
  mkdirSync(join(ROOT, "target"), { recursive: true });
  const folder = mkdtempSync(join(ROOT, "target/tool-types-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const files = [];
  for (const tools of lists) {
    files.push(join(folder, `${files.length}.ts`));
    const use = `import { connect } from "mcp-wasm-client";\nexport const client = await connect<Tools>("");\n`;
    writeFileSync(files.at(-1), `${await toolTypes(tools)}${use}${usage}`);
  }
  assert.equal(typeErrors(files), "");
}

const asTool = (schema, index) => ({ name: `t${index}`, inputSchema: schema, outputSchema: schema });

test("the types accept right calls and refuse wrong ones", async (t) => {
  const inputSchema = object(
    {
      title: { ...string, description: "One line", default: "none" },
      level: { enum: ["low", 2, null] },
      at: { type: "array", prefixItems: [{ type: "number" }, string], items: false, minItems: 1 },
      labels: { type: "object", additionalProperties: { type: ["string", "null"] } },
      tree: { $ref: "#/$defs/node" },
    },
    {
      required: ["title"],
      $defs: { node: object({ children: { type: "array", items: { $ref: "#/$defs/node" } } }) },
    },
  );
  const tools = [
    {
      name: "file-ticket",
      description: "Files it",
      inputSchema,
      outputSchema: object({ id: { type: "integer" } }, { required: ["id"] }),
    },
    {
      name: "either",
      inputSchema: object({ a: string, b: string }, { oneOf: [{ required: ["a"] }, { required: ["b"] }] }),
    },
    { name: "ping", inputSchema: object({}) },
  ];
  assert.match(await toolTypes(tools), /\n {6}\/\*\* One line Default: "none" \*\/\n {6}title: string;\n/);
  const call = (args, name = "file-ticket") =>
    `await client.callTool({ name: "${name}", arguments: ${args} })`;
  const wrong = [
    call("{}"),
    call(`{ title: "", level: "high" }`),
    call(`{ title: "", titel: "" }`),
    call(`{ title: "", at: [1, "a", 2] }`),
    call(`{ title: "", labels: { a: 1 } }`),
    call(`{ title: "", tree: { children: [{ children: 1 }] } }`),
    call("{}", "either"),
    call("{}", "absent"),
  ];
  const usage = `
    const { structuredContent } = ${call(`{ title: "", level: 2, at: [1], labels: { a: null }, tree: { children: [{}] } }`)};
    structuredContent?.id.toFixed();
    ${call(`{ b: "" }`, "either")};
    await client.callTool({ name: "ping" });
    ${wrong.map((line) => `// @ts-expect-error\n${line};`).join("\n")}`;
  await assertCompiles(t, [tools], usage);
});

test("the types of real servers' tools compile", async (t) => {
  const example = await serveExample({ era: "modern", pageOrigin: "http://localhost", port: 0 });
  t.after(() => example.stop());
  const memory = {
    command: process.execPath,
    args: [join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js")],
  };
  const fastMcp = { command: ensureFastMcp(), args: [join(ROOT, "tests/servers/fastmcp_server.py")] };
  const site = await listen((_, response) => response.writeHead(404).end());
  t.after(site.stop);
  const grafana = {
    command: ensureMcpGrafana(),
    args: ["--usage-stats=disabled"],
    env: { GRAFANA_URL: site.origin, DO_NOT_TRACK: "1" },
  };
  const programs = [
    everything(),
    filesystem(),
    memory,
    python("stdio"),
    fastMcp,
    grafana,
    workshopProgram(MODERN),
  ];
  const app = await serveHttp({ revision: "2025-11-25" }, createAppServer);
  t.after(app.stop);
  const lists = [];
  for (const server of [example.url, app.url, ...programs.map((program) => stdio(program))]) {
    const client = await connect(server);
    lists.push((await client.listTools()).tools);
    await client.close();
    assert.ok(lists.at(-1).length > 0);
  }
  await assertCompiles(t, lists);
});

test("a server's text stays text", async (t) => {
  const texts = [
    "*/ export const evil = 1; /*",
    "**//",
    '"]: evil; "',
    "\\",
    "a\u2028evil\nevil",
    "@ts-expect-error",
    "`evil`",
    "\ud800",
    "",
    "__proto__",
    "Tools",
    "string",
    "new",
  ];
  const tools = texts.map((text) => ({
    name: text,
    description: text,
    inputSchema: object(
      {
        [text]: { description: text, const: text, default: text, format: text },
        other: { $ref: `#/$defs/${text}` },
      },
      { required: [text], $defs: { [text]: { description: text, type: text } } },
    ),
  }));
  const source = await toolTypes(tools);
  assert.doesNotMatch(source.replace(/"(?:[^"\\\n]|\\.)*"|\/\*.*?\*\//g, ""), /evil/);
  await assertCompiles(t, [[...tools, ...tools], []]);
});

test("random schemas compile, with references that lead anywhere", async (t) => {
  const { below, pick, several } = seeded(25);
  const NAMES = ["a", "b", "c-d"];
  const types = ["string", "integer", "null", "array", "object", "other"];
  function schema(depth) {
    if (depth === 0 || below(8) === 0)
      return pick([true, false, string, {}, null, 1, { $ref: `#/$defs/${pick(NAMES)}` }]);
    const [one, many] = [() => schema(depth - 1), () => several(2, () => schema(depth - 1))];
    const named = () => Object.fromEntries(several(2, () => [pick(NAMES), one()]));
    const keywords = {
      type: () => (below(2) ? pick(types) : several(2, () => pick(types))),
      $ref: () => pick(["#", "#/properties/a", "#/none", ...NAMES.map((name) => `#/$defs/${name}`)]),
      enum: () => several(2, () => pick(["a", -1.5, 1e21, null, true, {}])),
      required: () => several(2, () => pick(NAMES)),
      items: () => pick([one, many])(),
      minItems: () => below(3),
      nullable: () => true,
      ...{ properties: named, patternProperties: named, additionalProperties: one },
      ...{ prefixItems: many, anyOf: many, oneOf: many, allOf: many },
    };
    return Object.fromEntries(
      several(3, () => pick(Object.keys(keywords))).map((key) => [key, keywords[key]()]),
    );
  }
  const root = () => ({ ...schema(3), $defs: Object.fromEntries(NAMES.map((name) => [name, schema(2)])) });
  await assertCompiles(t, [Array.from({ length: 1500 }, root).map(asTool)]);
});

test("what is written grows no faster than the schema", async (t) => {
  const link = (n) => ({ $ref: `#/$defs/d${n}` });
  const chain = (make) =>
    Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`d${n}`, make(link(n + 1))]));
  let deep = string;
  for (let depth = 0; depth < 200; depth++) deep = { type: ["array", "array"], items: deep };
  const tools = [
    object({ a: link(0) }, { $defs: chain((next) => object({ left: next, right: next })) }),
    object({ a: link(0) }, { $defs: chain((next) => ({ anyOf: [next, string, next] })) }),
    object({ deep }),
  ].map(asTool);
  assert.ok((await toolTypes(tools)).length < JSON.stringify(tools).length);
  await assertCompiles(t, [tools]);
});

const DATA = join(ROOT, "../shared/data");
const skip = !existsSync(DATA) && "../shared/data is absent";

test("the schemas of JSON Schema's test suite and of the protocol compile", { skip }, async (t) => {
  const read = (path) => JSON.parse(readFileSync(path, "utf8"));
  const suite = list(join(DATA, "json-schema-test-suite"), /\.json$/).flatMap((path) =>
    read(path).map(({ schema }) => schema),
  );
  const { $defs } = read(join(DATA, `mcp-schema/${MODERN}.json`));
  const protocol = object(
    Object.fromEntries(Object.keys($defs).map((name) => [name, { $ref: `#/$defs/${name}` }])),
    { $defs },
  );
  assert.ok(suite.length > 500);
  await assertCompiles(t, [[...suite, protocol].map(asTool)]);
});

test("anything but a list is a usage error", () =>
  assert.rejects(toolTypes({ tools: [] }), { name: "McpError", kind: "usage" }));
