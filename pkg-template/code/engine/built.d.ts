/** The file that scripts/lib/code-engine.mjs builds from this folder. */
declare module "#code-engine" {
  /** The worker's script. */
  export const source: string;
  /** QuickJS as wasm, in base64. */
  export const gzipped: string;
  /** Its length in bytes, once unzipped. */
  export const length: number;
}
