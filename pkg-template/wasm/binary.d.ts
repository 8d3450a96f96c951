/** A wasm module in the form that suits the runtime. The build supplies it: see scripts/lib/variants.mjs. */
declare module "#binary/*" {
  const binary: import("./load.js").Binary;
  export default binary;
}
