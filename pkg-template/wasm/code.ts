import binary from "#binary/code";
import { link } from "#wasm/code";
import { loader } from "./load.js";

export { wasm } from "#wasm/code";
export const load = /* @__PURE__ */ loader(binary, link);
