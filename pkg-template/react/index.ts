export { useServers, useTools } from "./state.js";
export { useHost } from "./use-host.js";
