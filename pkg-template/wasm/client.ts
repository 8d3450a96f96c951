import embedded from "#embedded/client";
import init from "#wasm/client";
import { loader } from "./load.js";

export * as wasm from "#wasm/client";
export const load = /* @__PURE__ */ loader(init, embedded);
