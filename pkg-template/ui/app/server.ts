// What an app may ask of its server.
import { McpError } from "../../../src/js/error.js";
import type { Host } from "../../host/types/host.js";
import type { Client } from "../../types/client.js";
import type { CallToolRequestParams, CallToolResult, Tool } from "../../types/protocol.js";
import { decode } from "../../wasm/unpack.js";
import type { AppViewOptions } from "./options.js";

export const APP_MIME_TYPE = "text/html;profile=mcp-app";

interface UiMeta {
  resourceUri?: unknown;
  csp?: object;
  permissions?: { clipboardWrite?: object };
}

/** An app, as the sandbox gets it. */
export interface AppPage {
  html: string;
  /** The origins that it declares. */
  csp?: object;
  /** Those that it asks for and can have. A camera, a microphone and the location need an origin of its own. */
  permissions: { clipboardWrite?: object };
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

export async function readApp(options: AppViewOptions, signal: AbortSignal): Promise<AppPage> {
  const uri = appUri(options.tool);
  if (!uri) throw new McpError("usage", "This tool has no app. Check with hasApp() first.");
  const client = clientOf(options);
  const { contents } = await client.readResource({ uri }, { signal });
  const page = contents.find(({ mimeType }) => mimeType?.replaceAll(" ", "") === APP_MIME_TYPE);
  if (!page) throw new McpError("protocol", `${uri} is not of the type ${APP_MIME_TYPE}.`);
  const html = "text" in page ? page.text : new TextDecoder().decode(decode(page.blob));
  // The settings may stand on the listed resource instead, though a server need not list it.
  const listed = () =>
    client.listResources({}, { signal }).then(
      ({ resources }) => resources.find((resource) => resource.uri === uri),
      () => undefined,
    );
  const { csp, permissions } = uiMeta(page) ?? uiMeta(await listed()) ?? {};
  return { html, csp, permissions: permissions?.clipboardWrite ? { clipboardWrite: {} } : {} };
}

type CallTool = (params: CallToolRequestParams, signal: AbortSignal) => Promise<CallToolResult>;

/** Runs an app's calls, each through a host's checks and consent. `shown` aborts when the app goes. */
export function toolCaller(options: AppViewOptions, shown: AbortSignal): CallTool {
  let starting: Promise<Pick<Host, "callTool">> | undefined;
  return async ({ name, arguments: values }, signal) => {
    starting ??= hostOf(options, shown);
    const host = await starting;
    return host.callTool({ server: options.server, name, arguments: values, origin: "app" }, { signal });
  };
}

/** A bare client gets a host of its own, which is loaded when the app first calls a tool. */
async function hostOf(options: AppViewOptions, shown: AbortSignal) {
  if ("host" in options) return options.host;
  const { createHost } = await import("../../host/create-host.js");
  const host = await createHost({
    servers: { [options.server]: { client: options.client } },
    approve: options.approve,
  });
  if (shown.aborted) await host.close();
  else shown.addEventListener("abort", host.close);
  await host.settled();
  return host;
}
