// What an app may ask of its server.
import { McpError } from "../../../src/js/error.js";
import type { Client } from "../../types/client.js";
import type { CallToolRequestParams, CallToolResult, Tool } from "../../types/protocol.js";
import type { AppViewOptions } from "./options.js";

export const APP_MIME_TYPE = "text/html;profile=mcp-app";

interface UiMeta {
  resourceUri?: unknown;
  visibility?: unknown;
  csp?: object;
}

const uiMeta = (item?: { _meta?: Record<string, unknown> }) => item?._meta?.ui as UiMeta | undefined;

export function appUri(tool: Tool): string | undefined {
  const uri = uiMeta(tool)?.resourceUri ?? tool._meta?.["ui/resourceUri"];
  return typeof uri === "string" && uri.startsWith("ui://") ? uri : undefined;
}

export function clientOf(options: AppViewOptions): Client {
  const client = "host" in options ? options.host.client(options.server) : options.client;
  if (!client) throw new McpError("closed", `The server "${options.server}" is not connected.`);
  return client;
}

/** The app's page, and the origins that it declares. */
export async function readApp(options: AppViewOptions, signal: AbortSignal) {
  const uri = appUri(options.tool);
  if (!uri) throw new McpError("usage", "This tool has no app. Check with hasApp() first.");
  const client = clientOf(options);
  const { contents } = await client.readResource({ uri }, { signal });
  const page = contents.find(({ mimeType }) => mimeType?.replaceAll(" ", "") === APP_MIME_TYPE);
  if (!page) throw new McpError("protocol", `${uri} is not of the type ${APP_MIME_TYPE}.`);
  const html =
    "text" in page
      ? page.text
      : new TextDecoder().decode(Uint8Array.from(atob(page.blob), (byte) => byte.charCodeAt(0)));
  // The settings may stand on the listed resource instead, though a server need not list it.
  const listed = () =>
    client.listResources({}, { signal }).then(
      ({ resources }) => resources.find((resource) => resource.uri === uri),
      () => undefined,
    );
  return { html, csp: (uiMeta(page) ?? uiMeta(await listed()))?.csp };
}

type CallTool = (params: CallToolRequestParams, signal: AbortSignal) => Promise<CallToolResult>;

/** Runs an app's calls, each only if the tool is visible to apps and the user agrees. */
export function toolCaller(options: AppViewOptions): CallTool {
  const { server } = options;
  if ("host" in options) {
    return ({ name, arguments: values }, signal) =>
      options.host.callTool({ server, name, arguments: values, origin: "app" }, { signal });
  }
  const alwaysAllowed = new Set<string>();
  return async ({ name, arguments: values = {} }, signal) => {
    const { tools } = await options.client.listTools({}, { signal });
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool || ![uiMeta(tool)?.visibility ?? "app"].flat().includes("app")) {
      throw new McpError("denied", `The server has no tool "${name}" that an app may call.`);
    }
    const definition = JSON.stringify(tool);
    if (!alwaysAllowed.has(definition)) {
      const answer = await options.approve({ server, tool, arguments: values }, { origin: "app", signal });
      if (answer === "always") alwaysAllowed.add(definition);
      else if (answer !== true) throw new McpError("denied", "The user refused this call.");
    }
    return options.client.callTool({ name, arguments: values }, { signal });
  };
}
