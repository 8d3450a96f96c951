// What can be made of a resource's contents: its text, and a name for its file.
import type { ReadResourceResult } from "mcp-wasm-client";

export type Contents = ReadResourceResult["contents"][number];

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|toml|javascript|sql)$/;
/** Their bytes may happen to be text, but mean nothing to a reader. */
const BINARY_TYPE = /^(image|audio|video|font)\/|pdf|zip/;
const UNKNOWN_TYPE = "application/octet-stream";
const MAX_NAME_LENGTH = 100;

/** For the types whose extension is not their subtype. */
const EXTENSIONS = new Map([
  [UNKNOWN_TYPE, "bin"],
  ["application/gzip", "gz"],
  ["application/msword", "doc"],
  ["application/vnd.openxmlformats-officedocument.presentationml.presentation", "pptx"],
  ["application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"],
  ["application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"],
  ["audio/mpeg", "mp3"],
  ["text/javascript", "js"],
  ["text/markdown", "md"],
  ["text/plain", "txt"],
]);

/** The type without its parameters. */
export const typeOf = ({ mimeType }: Contents): string =>
  `${mimeType || UNKNOWN_TYPE}`.replace(/;.*/s, "").trim().toLowerCase();

/** `undefined` if it is not text. Servers send files as blobs whatever is in them. */
export function textOf(contents: Contents): string | undefined {
  if ("text" in contents)
    return typeof contents.text === "string" ? contents.text : JSON.stringify(contents.text);
  const type = typeOf(contents);
  const isDeclaredText = TEXT_TYPE.test(type);
  if (!isDeclaredText && BINARY_TYPE.test(type)) return undefined;
  const charset = /charset="?([\w-]+)/i.exec(`${contents.mimeType}`)?.[1];
  try {
    const bytes = Uint8Array.from(atob(contents.blob), (byte) => byte.charCodeAt(0));
    const text = new TextDecoder(charset, { fatal: true }).decode(bytes);
    const hasControlCharacters = /[^\P{Cc}\t\n\r\f]/u.test(text);
    return isDeclaredText || !hasControlCharacters ? text : undefined;
  } catch {
    return undefined;
  }
}

/** The end of its URI, with the extension of its type if it has none. */
export function fileNameOf(contents: Contents): string {
  const path = `${contents.uri ?? ""}`.replace(/[?#].*/s, "");
  const last = path.split(/[/:]/).findLast(Boolean) ?? "";
  // Characters that reorder text could pass "fdp.exe" off as "exe.pdf".
  const safe = unescaped(last).replace(/[\p{C}\\/:*?"<>|]/gu, "_");
  const name = safe.slice(-MAX_NAME_LENGTH).replace(/^\.+/, "") || "resource";
  if (/\.\w+$/.test(name)) return name;
  const type = typeOf(contents);
  const subtype = /[/+-]([a-z\d]{1,5})$/.exec(type)?.[1];
  return `${name}.${EXTENSIONS.get(type) ?? subtype ?? (TEXT_TYPE.test(type) ? "txt" : "bin")}`;
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
