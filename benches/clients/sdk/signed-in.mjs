import { authProvider } from "../peer-provider.mjs";
import { http } from "./basic.mjs";

export { auth as oauth } from "@modelcontextprotocol/sdk/client/auth.js";
export * from "./basic.mjs";

export const authorized = (url, resume) => http(url, resume, authProvider);
