export { http as sse, http as websocket } from "./basic.mjs";
export * from "./signed-in.mjs";
