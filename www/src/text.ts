import type { ServerStatus } from "mcp-wasm-client/host";
import { stringifyWith } from "./exact-json.js";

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

/** The text blocks of some content, joined. */
export const textIn = (blocks: { type: string; text?: string }[]): string =>
  blocks.flatMap((block) => (block.type === "text" ? asText(block.text) : [])).join("\n\n");

export const STATUS_LABELS: Record<ServerStatus, string> = {
  idle: "Not started",
  connecting: "Connecting…",
  connected: "Connected",
  reconnecting: "Reconnecting…",
  "needs-auth": "Sign-in needed",
  failed: "Failed",
  disabled: "Off",
};
