import { oauth as signIn } from "mcp-wasm-client/auth";

export * as oauth from "mcp-wasm-client/auth";
export * from "./basic.mjs";

export function authorized(url) {
  const redirectUri = "http://127.0.0.1/callback";
  const authorize = async ({ searchParams }) =>
    `${redirectUri}?code=bench&state=${searchParams.get("state")}`;
  return { url, auth: signIn({ redirectUri, clientId: "bench", authorize }) };
}
