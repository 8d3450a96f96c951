/** @type {(text: string) => Uint8Array} */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @type {(base64: string) => Uint8Array} */
export function fromBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @type {(bytes: Uint8Array) => string} */
export const strictText = (bytes) => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
