import { load, wasm } from "../wasm/config.js";
import type { ParseConfigOptions, ParsedConfig } from "./types/config.js";

/**
 * Reads another app's MCP config in JSON, TOML or YAML, a registry's `server.json`, or a pasted URL or command
 * line. What is wrong with the text is in `problems`; it never makes this reject.
 */
export async function parseConfig(text: string, options?: ParseConfigOptions): Promise<ParsedConfig> {
  await load();
  return wasm.parseConfig(text, options);
}
