import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { WebSocketClientTransport } from "@modelcontextprotocol/sdk/client/websocket.js";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/cfworker";

export * from "./signed-in.mjs";

export const sse = (url) => new SSEClientTransport(new URL(url));
export const websocket = (url) => new WebSocketClientTransport(new URL(url));
export const validatorForManyTools = () => new CfWorkerJsonSchemaValidator();
