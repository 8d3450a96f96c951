export type * from "./types/calls.js";
export type * from "./types/config.js";
export type * from "./types/formats.js";
export type * from "./types/host.js";
