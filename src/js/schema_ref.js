// Reading a `$ref`, for the schema checker, the host and forms.

import { getOwn } from "./payload.js";

/** @type {(pointer: string) => string[]} */
export const pointerKeys = (pointer) =>
  pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

/**
 * The document's part of a URI reference, its decoded fragment, and the keys of that as a JSON Pointer.
 * @type {(uri: string) => [string, string, string[]]}
 */
export function splitReference(uri) {
  let [, path = "", fragment = ""] = /^([^#]*)#?(.*)/s.exec(uri) ?? [];
  try {
    fragment = decodeURIComponent(fragment);
  } catch {
    // Generators often leave a `%` in a name unescaped.
  }
  return [path, fragment, pointerKeys(fragment)];
}

/**
 * What a reference names within its own document; nothing for an anchor or another document.
 * @type {(document: unknown, reference: string) => unknown}
 */
export function referenced(document, reference) {
  const [, , [anchor, ...keys]] = splitReference(reference);
  if (!reference.startsWith("#") || anchor) return undefined;
  return keys.reduce((part, key) => getOwn(/** @type {Record<string, unknown>} */ (part), key), document);
}
