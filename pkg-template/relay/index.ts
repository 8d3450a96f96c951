export { relayFetch } from "./fetch.js";
export { createRelay, type RelayOptions } from "./handler.js";
