import { load, wasm } from "../wasm/config.js";
import type { ParseConfigOptions, ParsedConfig } from "./types/config.js";

/**
 * Reads the MCP config of Claude, Cursor, VS Code, Cline, Windsurf, Codex, Gemini CLI or Copilot CLI, or a
 * pasted URL. What is wrong with the text is in `problems`; it never makes this reject.
 */
export async function parseConfig(text: string, options?: ParseConfigOptions): Promise<ParsedConfig> {
  await load();
  return wasm.parseConfig(text, options);
}
