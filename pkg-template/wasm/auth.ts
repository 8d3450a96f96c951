import embedded from "#embedded/auth";
import init from "#wasm/auth";
import { loader } from "./load.js";

export * as wasm from "#wasm/auth";
export const load = /* @__PURE__ */ loader(init, embedded);
