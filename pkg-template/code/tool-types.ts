import type { Tool } from "../types/protocol.js";
import { load, wasm } from "../wasm/code.js";

/**
 * Writes a TypeScript module that exports the type `Tools`, for `connect<Tools>()`. It has each tool's arguments and
 * `structuredContent`. What TypeScript cannot say of a schema is left open.
 */
export async function toolTypes(tools: Tool[]): Promise<string> {
  await load();
  return wasm.toolTypes(tools);
}
