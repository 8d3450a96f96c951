import binary from "#binary/uri_template";
import { link } from "#wasm/uri_template";
import { loader } from "./load.js";

export { wasm } from "#wasm/uri_template";
export const load = /* @__PURE__ */ loader(binary, link);
