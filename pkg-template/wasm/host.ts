import binary from "#binary/host";
import { link } from "#wasm/host";
import { loader } from "./load.js";

export { wasm } from "#wasm/host";
export const load = /* @__PURE__ */ loader(binary, link);
