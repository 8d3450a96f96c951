import { signedIn } from "../signed-in.mjs";

export { auth as oauth } from "@ai-sdk/mcp";
export * from "./basic.mjs";

export const sse = (url) => ({ type: "sse", url });
export const authorized = (url) => ({ type: "http", url, authProvider: signedIn });
