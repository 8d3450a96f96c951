// A module as it is embedded: split into streams, then gzipped. pkg-template/wasm/unpack.ts undoes it.
import { split } from "../../pkg-template/wasm/streams.js";

const CODE_SECTION = 10;

/** Returns the arguments of `unpack`. */
export async function pack(module, gzip) {
  const { bytes, starts } = split(module, endOfCode(module));
  return [Buffer.from(await gzip(bytes)).toString("base64"), bytes.length, starts];
}

// After an 8-byte header, each section is an id, a size in LEB128 and its contents.
function endOfCode(module) {
  for (let at = 8; at < module.length; ) {
    const id = module[at++];
    let size = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      size |= (module[at] & 0x7f) << shift;
      more = module[at++] & 0x80;
    }
    at += size;
    if (id === CODE_SECTION) return at;
  }
}
