/**
 * Reads as UTF-8 what `atob` gave, without the bytes passing through wasm.
 * @type {(bytes: string) => string}
 */
export function readUtf8(bytes) {
  const array = new Uint8Array(bytes.length);
  for (let index = 0; index < bytes.length; index++) array[index] = bytes.charCodeAt(index);
  return new TextDecoder().decode(array);
}
