import embedded from "#embedded/host";
import init from "#wasm/host";
import { loader } from "./load.js";

export * as wasm from "#wasm/host";
export const load = /* @__PURE__ */ loader(init, embedded);
