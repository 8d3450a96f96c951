export { McpError, type McpErrorKind } from "../src/js/error.js";
export { type ValidateOptions, type ValidationIssue, validate } from "./schema.js";
export type * from "./types/auth-provider.js";
export type * from "./types/client.js";
export type * from "./types/options.js";
export type * from "./types/protocol.js";
export type * from "./types/transport.js";
export { expandUriTemplate } from "./uri-template.js";
