import type { ContentBlock } from "mcp-wasm-client";
import type { ServerStatus } from "mcp-wasm-client/host";
import { stringifyWith } from "./exact-json.js";
import { textOf } from "./resources.js";

/** JSON to be read. An integer that parsing may have rounded is not passed off as exact. */
export const asJson = (value: unknown, indent?: number): string =>
  stringifyWith(
    value,
    (rounded) => `about ${Number(rounded.toPrecision(15)).toExponential()} (rounded)`,
    indent,
  );

/** A server's field as text, whatever type it really has. */
export const asText = (value: unknown): string =>
  typeof value === "string" ? value : value == null ? "" : asJson(value, 2);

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

export const STATUS_LABELS: Record<ServerStatus, string> = {
  idle: "Not started",
  connecting: "Connecting…",
  connected: "Connected",
  reconnecting: "Reconnecting…",
  "needs-auth": "Sign-in needed",
  failed: "Failed",
  disabled: "Off",
};
