/**
 * Reads as UTF-8 what `atob` gave, without the bytes passing through wasm.
 * @type {(bytes: string) => string}
 */
export function readUtf8(bytes) {
  const array = new Uint8Array(bytes.length);
  for (let index = 0; index < bytes.length; index++) array[index] = bytes.charCodeAt(index);
  return new TextDecoder().decode(array);
}

/**
 * The base64 in a conversation of any format: each API puts it under `data`, or in a `data:` URL.
 * @type {(value: unknown, key?: string) => string[]}
 */
export function filesIn(value, key) {
  if (typeof value === "string") return key === "data" || value.startsWith("data:") ? [value] : [];
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  return Object.entries(value).flatMap(([name, member]) => filesIn(member, name));
}
