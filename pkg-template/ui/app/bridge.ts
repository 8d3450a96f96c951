// Built as a bundle of its own, which loads when the first app is shown. It may import only libraries.

// Exported, since the bundler would drop a bare import.
export { zodSettings } from "./no-eval.js";

// Only after that.

export { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
