export { createHost } from "./create-host.js";
export { replyEnding, toModelMessages } from "./messages.js";
export { parseConfig } from "./parse-config.js";
export { fromModelReply, pickModel, sampleModel, toModelRequest } from "./sampling.js";
export type * from "./types/calls.js";
export type * from "./types/config.js";
export type * from "./types/formats.js";
export type * from "./types/frameworks.js";
export type * from "./types/host.js";
