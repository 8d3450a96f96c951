// Each client's transport to a local process. Only the one that is asked for is imported.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

const SERVER = {
  command: process.execPath,
  args: [fileURLToPath(new URL("../server/stdio.mjs", import.meta.url))],
};

function floor() {
  const child = spawn(SERVER.command, SERVER.args, { stdio: ["pipe", "pipe", "inherit"] });
  let unfinished = [];
  return {
    start() {
      child.stdout.on("data", (chunk) => {
        const end = chunk.lastIndexOf("\n");
        if (end < 0) return unfinished.push(chunk);
        const lines = Buffer.concat([...unfinished, chunk.subarray(0, end)]).toString();
        unfinished = [chunk.subarray(end + 1)];
        for (const line of lines.split("\n")) this.onmessage(JSON.parse(line));
      });
    },
    send: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
    close: () => child.stdin.end(),
  };
}

export const STDIO = {
  floor,
  ours: async () => (await import("mcp-wasm-client/node")).stdio(SERVER),
  official: async () => new (await import("@modelcontextprotocol/client/stdio")).StdioClientTransport(SERVER),
  sdk: async () =>
    new (await import("@modelcontextprotocol/sdk/client/stdio.js")).StdioClientTransport(SERVER),
  "ai-sdk": async () => new (await import("@ai-sdk/mcp/mcp-stdio")).Experimental_StdioMCPTransport(SERVER),
};
