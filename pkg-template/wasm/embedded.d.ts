/** A wasm module, gzipped and then written as base64 by the build. */
declare module "#embedded/*" {
  const base64: string;
  export default base64;
}
