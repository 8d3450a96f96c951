import type { ContentBlock } from "mcp-wasm-client";
import { parseExactJson, readableJson } from "mcp-wasm-client/ui";
import { textOf } from "./resources.js";

/** A server's field as text, whatever type it really has. */
export const asText = (value: unknown): string =>
  typeof value === "string" ? value : value == null ? "" : readableJson(value, 2);

/** Undefined for text that is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return parseExactJson(text);
  } catch {
    return undefined;
  }
}

export const shorten = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, limit)}… (${text.length - limit} more characters)` : text;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : asText(error));

export const titleOf = (item: { title?: string; name: string }): string => asText(item.title || item.name);

export const duration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** All of some content that is text, joined. A resource comes under its URI. */
export const textIn = (blocks: ContentBlock[]): string => blocks.flatMap(textOfBlock).join("\n\n");

function textOfBlock(block: ContentBlock): string[] {
  if (block?.type === "text") return [asText(block.text)];
  if (block?.type === "resource_link") return [asText(block.uri)];
  if (block?.type !== "resource") return [];
  const text = textOf(Object(block.resource));
  return text === undefined ? [] : [`${asText(block.resource.uri)}:\n${text}`];
}
