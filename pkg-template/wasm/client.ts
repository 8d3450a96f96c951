import binary from "#binary/client";
import { link } from "#wasm/client";
import { loader } from "./load.js";

export { wasm } from "#wasm/client";
export const load = /* @__PURE__ */ loader(binary, link);
