import binary from "#binary/config";
import { link } from "#wasm/config";
import { loader } from "./load.js";

export { wasm } from "#wasm/config";
export const load = /* @__PURE__ */ loader(binary, link);
