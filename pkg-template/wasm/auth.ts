import binary from "#binary/auth";
import { link } from "#wasm/auth";
import { loader } from "./load.js";

export { wasm } from "#wasm/auth";
export const load = /* @__PURE__ */ loader(binary, link);
