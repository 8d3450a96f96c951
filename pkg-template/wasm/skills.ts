import binary from "#binary/skills";
import { link } from "#wasm/skills";
import { loader } from "./load.js";

export { wasm } from "#wasm/skills";
export const load = /* @__PURE__ */ loader(binary, link);
