import { load, wasm } from "../wasm/config.js";
import type { ParseConfigOptions, ParsedConfig } from "./types/config.js";

/**
 * Reads another app's MCP config in JSON, TOML or YAML, a registry's `server.json`, or a pasted URL or command
 * line. What is wrong with the text is in `problems`; it never makes this reject.
 *
 * | App | Servers are under |
 * | --- | --- |
 * | Claude Desktop, Claude Code, Cursor, Cline, Windsurf, Gemini CLI, Copilot CLI, Continue, LibreChat | `mcpServers` |
 * | VS Code | `servers`, or `mcp.servers` |
 * | Codex | `[mcp_servers.NAME]` |
 * | opencode | `mcp`, or `mcp.servers` |
 * | Zed | `context_servers` |
 * | Goose | `extensions` |
 *
 * - Each app's own fields for headers, variables, timeouts and switches are read. `npx mcp-remote URL` becomes that
 *   URL. `envFile` and `headersHelper` are not followed. Of text with Markdown fences, only the code is read.
 * - Under `mcpServers`, `timeout` is in seconds for Cline and in milliseconds for the rest. If no other key shows
 *   the app, a value under 1,000 is seconds, and one of up to 3,600 is reported as ambiguous.
 * - A server that the file switches off or denies is `disabled`, and such a tool is filtered out. Rules in other
 *   files have no effect. A file with a rule that cannot be read gives no servers.
 * - A server is left out if its file confines it in a way that a host cannot, such as a sandbox or a proxy.
 * - A `server.json` gives its first remote, or else the first package that `npx`, `uvx`, `docker` or `dnx` can run.
 *   A package is left out if it listens on a port, has a `fileSha256`, or is in a private registry.
 * - A pasted line may be an address, a command that needs no shell, or an app's `mcp add`.
 *
 * The limits are 16 MB of JSON, 512 kB and 20,000 tables of TOML, 256 kB of YAML that expands to 2 MB, and 512 kB of
 * pasted lines. TOML and YAML may nest 64 deep. There may be 10,000 servers, of 1 MB each and 16 MB together, with
 * 1,000 entries in each list.
 */
export async function parseConfig(text: string, options?: ParseConfigOptions): Promise<ParsedConfig> {
  await load();
  return wasm.parseConfig(text, options);
}
