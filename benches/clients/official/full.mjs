import { SSEClientTransport } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";

export * from "./signed-in.mjs";

export const sse = (url) => new SSEClientTransport(new URL(url));
export const validatorForManyRows = () => new AjvJsonSchemaValidator();
