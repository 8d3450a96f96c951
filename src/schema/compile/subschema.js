/**
 * A bit for each key, chosen as `Subschema::get_even_null` chooses it.
 * @type {(holder: object) => number}
 */
export const keyBits = (holder) =>
  Object.keys(holder).reduce((bits, key) => bits | (1 << (key.length + key.charCodeAt(0))), 0);

/**
 * The document's part of a URI reference, its decoded fragment, and the tokens of that as a JSON Pointer.
 * @type {(uri: string) => [string, string, string[]]}
 */
export function splitReference(uri) {
  let [, path = "", fragment = ""] = /^([^#]*)#?(.*)/s.exec(uri) ?? [];
  try {
    fragment = decodeURIComponent(fragment);
  } catch {
    // Generators often leave a `%` in a name unescaped.
  }
  return [
    path,
    fragment,
    fragment.split("/").map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~")),
  ];
}
