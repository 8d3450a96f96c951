// What a model is told of ordinary calls of real servers, through the AI SDK tools of our host and of @ai-sdk/mcp.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureFastMcp } from "../scripts/lib/toolchain.mjs";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const reference = (name) => path(`../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const logLine = (step) => `[step ${step}] compiled module_${step % 97} in ${(step * 37) % 900} ms`;
const FILES = {
  "notes.md": times(150, (line) => `- Point ${line} was agreed, and is due in week ${line % 52}.`).join("\n"),
  "build.log": `${times(10_000, logLine).join("\n")}\nFAILED: 1 test`,
  "picture.png": Buffer.concat([
    Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAMgAAADI", "base64"),
    Buffer.alloc(120_000, 7),
  ]),
};
const people = times(40, (index) => ({
  name: `Person ${index}`,
  entityType: "person",
  observations: [`Joined in ${2000 + (index % 25)}`, `Works in team ${index % 6}`],
}));

/** `[server, tool, arguments]`. Only the last has a result that the host cuts. */
const callsIn = (folder) => [
  ["files", "list_directory", { path: folder }],
  ["files", "read_text_file", { path: join(folder, "notes.md") }],
  ["files", "read_media_file", { path: join(folder, "picture.png") }],
  ["memory", "create_entities", { entities: people }],
  ["memory", "read_graph", {}],
  ["shop", "list_orders", { count: 100 }],
  ["shop", "get_order", { id: 7 }],
  ["shop", "count_orders", {}],
  ["shop", "terms", {}],
  ["files", "read_text_file", { path: join(folder, "build.log") }],
];

const serversIn = (folder) => ({
  files: { command: process.execPath, args: [reference("filesystem"), folder] },
  memory: {
    command: process.execPath,
    args: [reference("memory")],
    env: { MEMORY_FILE_PATH: join(folder, "memory.jsonl") },
  },
  shop: { command: ensureFastMcp(), args: [path("../tests/servers/fastmcp_server.py")] },
});

/** Each gives `toolOf(server, name)` and `close()`. */
const CLIENTS = {
  async ours(servers) {
    const [{ createHost }, { stdio }] = [
      await import("mcp-wasm-client/host"),
      await import("mcp-wasm-client/node"),
    ];
    const host = await createHost({ servers, stdio, approve: () => true });
    await host.settled();
    const tools = await host.tools("ai-sdk");
    return { toolOf: (server, name) => tools[`${server}__${name}`], close: host.close };
  },
  async "ai-sdk"(servers) {
    const { createMCPClient } = await import("@ai-sdk/mcp");
    const { Experimental_StdioMCPTransport: Stdio } = await import("@ai-sdk/mcp/mcp-stdio");
    const [clients, tools] = [[], {}];
    for (const [name, program] of Object.entries(servers)) {
      const transport = new Stdio({ ...program, stderr: "ignore" });
      // Its discovery gives up on a server that takes a second to start.
      clients.push(await createMCPClient({ transport, protocolVersionDiscovery: false }));
      tools[name] = await clients.at(-1).tools();
    }
    const close = () => Promise.all(clients.map((client) => client.close()));
    return { toolOf: (server, name) => tools[server][name], close };
  },
};

/** For each call, `{ tool, text, files }`: the text that the model reads, and how many files come with it. */
export async function toldBy(name) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mcp-model-text-")));
  for (const [file, content] of Object.entries(FILES)) writeFileSync(join(folder, file), content);
  const { toolOf, close } = await CLIENTS[name](serversIn(folder));
  try {
    const told = [];
    for (const [server, toolName, input] of callsIn(folder)) {
      const [tool, call] = [toolOf(server, toolName), { toolCallId: "call", messages: [] }];
      const output = await tool.execute(input, call);
      if (output.isError) throw new Error(`${toolName} failed: ${JSON.stringify(output.content)}`);
      const { value } = await tool.toModelOutput({ ...call, input, output });
      const parts = typeof value === "string" ? [{ type: "text", text: value }] : value;
      const texts = parts.filter(({ type }) => type === "text").map(({ text }) => text);
      told.push({ tool: toolName, text: texts.join("\n"), files: parts.length - texts.length });
    }
    return told;
  } finally {
    await close();
    rmSync(folder, { recursive: true });
  }
}
