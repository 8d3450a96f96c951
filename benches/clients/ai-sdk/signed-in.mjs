import { authProvider } from "../peer-provider.mjs";
import { http } from "./basic.mjs";

export { auth as oauth } from "@ai-sdk/mcp";
export * from "./basic.mjs";

export const authorized = (url, resume) => Object.assign(http(url, resume), { authProvider });
