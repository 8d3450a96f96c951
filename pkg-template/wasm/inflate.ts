/** Undoes base64 and then gzip. `length` is the size of the result. */
export async function inflate(base64: string, length: number): Promise<BufferSource> {
  const text = atob(base64);
  const gzipped = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) gzipped[index] = text.charCodeAt(index);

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
