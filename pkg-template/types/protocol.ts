// The protocol's wire shapes, for every revision from 2024-11-05 to 2026-07-28. A field that only some
// revisions have is optional. They are aliases and not interfaces, because only an alias is assignable to
// the open-ended objects in other libraries' types.
export type * from "./protocol/common.js";
export type * from "./protocol/completion.js";
export type * from "./protocol/content.js";
export type * from "./protocol/elicitation.js";
export type * from "./protocol/json-rpc.js";
export type * from "./protocol/lifecycle.js";
export type * from "./protocol/notifications.js";
export type * from "./protocol/prompts.js";
export type * from "./protocol/resources.js";
export type * from "./protocol/sampling.js";
export type * from "./protocol/tools.js";
