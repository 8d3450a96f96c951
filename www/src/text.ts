/** A server's field as text, whatever type it really has. */
export const asText = (value: unknown): string =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value, null, 2);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : asText(error));

export const titleOf = (item: { title?: string; name: string }): string => asText(item.title || item.name);

export const duration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** The text blocks of some content, joined. */
export const textIn = (blocks: { type: string; text?: string }[]): string =>
  blocks.flatMap((block) => (block.type === "text" ? asText(block.text) : [])).join("\n\n");
