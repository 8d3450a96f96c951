import { expand } from "./phrases.js";

/** The module that scripts/lib/wasm.mjs embedded. */
export async function unpack(base64: string, bounds: number[], length: number): Promise<BufferSource> {
  return expand(await gunzip(decode(base64), bounds.at(-1) ?? 0), bounds, length);
}

export function decode(base64: string): BufferSource {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export async function gunzip(gzipped: BufferSource, length: number): Promise<Uint8Array<ArrayBuffer>> {
  // Going through a Blob and a Response would take twice as long.
  const { readable, writable } = new DecompressionStream("gzip");
  const reader = readable.getReader();
  const writer = writable.getWriter();
  // The reader reports any failure.
  Promise.allSettled([writer.write(gzipped), writer.close()]);

  const bytes = new Uint8Array(length);
  for (let filled = 0; ; ) {
    const { value } = await reader.read();
    if (!value) return bytes;
    bytes.set(value, filled);
    filled += value.length;
  }
}
