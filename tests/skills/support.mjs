import { createHash } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/server";
import { memorySkillFiles, SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { serveMcp } from "../../www/server/mcp.mjs";

export const pageOrigin = "http://localhost";

export const main = (name, body = "Do it well.") =>
  `---\nname: ${name}\ndescription: About ${name}\n---\n${body}\n`;

/** The official SDK's server, over HTTP. Change `files`, then call `reload()`. */
export async function serveSkills(t, files, { era = "modern", ...options } = {}) {
  const skills = await SkillsExtension.load(memorySkillFiles(files), options);
  const createServer = () => new McpServer({ name: "library", version: "1" }, { extensions: [skills] });
  const server = await serveMcp({ era, createServer, pageOrigin, port: 0 });
  t.after(() => server.stop());
  return { url: server.url, reload: () => skills.reload() };
}

/** A `fetch` that notes the URI of each file that is read. */
export function recordReads() {
  const reads = [];
  const recording = (url, init) => {
    const message = init?.body ? JSON.parse(init.body) : {};
    if (message.method === "resources/read") reads.push(message.params.uri);
    return fetch(url, init);
  };
  return { reads, fetch: recording };
}

export const entryOf = (name, files) => ({
  uri: `skill://${name}/SKILL.md`,
  frontmatter: { name, description: `About ${name}` },
  resources: Object.entries(files).map(([path, content]) => ({
    uri: `skill://${name}/${path}`,
    digest: `sha256:${createHash("sha256").update(content).digest("hex")}`,
    size: Buffer.byteLength(content),
  })),
});

/** A transport to a server that answers each method as `handlers` says, however wrongly. */
export function scripted(handlers, settings = {}) {
  const capabilities = { resources: {}, extensions: { "io.modelcontextprotocol/skills": settings } };
  const all = {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities,
      serverInfo: { name: "s", version: "1" },
    }),
    ...handlers,
  };
  return () => ({
    async start() {},
    async close() {},
    async send({ id, method, params }) {
      if (id === undefined) return;
      const result = await all[method]?.(params ?? {});
      const outcome = result
        ? { result }
        : { error: { code: method in all ? -32602 : -32601, message: "No" } };
      this.onmessage({ jsonrpc: "2.0", id, ...outcome });
    },
  });
}
