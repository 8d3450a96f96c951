// The host's side of the MCP Apps protocol.
import { McpError } from "../../../src/js/error.js";
import type { ContentBlock } from "../../types/protocol.js";
import { confirmUrl } from "../dialogs/url.js";
import { messageOf } from "../dom.js";
import type * as Library from "./bridge.js";
import type { AppViewOptions } from "./options.js";
import { limitRefusals } from "./refusals.js";
import { clientOf, toolCaller } from "./server.js";

const MAX_HEIGHT = 1200;
const SANDBOX_TIMEOUT_MS = 20_000;

/** Resolves once the sandbox has the app's page. Everything ends when `signal` aborts. */
export async function runApp(
  { AppBridge, PostMessageTransport }: typeof Library,
  frame: HTMLIFrameElement,
  page: { html: string; csp?: object },
  options: AppViewOptions,
  signal: AbortSignal,
): Promise<void> {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const theme = () => {
    const { colorScheme } = getComputedStyle(frame);
    return colorScheme.includes("dark") && (prefersDark.matches || !colorScheme.includes("light"))
      ? "dark"
      : "light";
  };
  // Given a client, the bridge would forward tool calls itself, without approval.
  const bridge = new AppBridge(
    null,
    { name: "mcp-wasm-client/ui", version: "1" },
    {
      openLinks: {},
      serverTools: {},
      serverResources: {},
      message: options.onMessage && { text: {} },
      updateModelContext: options.onModelContext && { text: {}, structuredContent: {} },
    },
    {
      hostContext: {
        theme: theme(),
        platform: "web",
        displayMode: "inline",
        availableDisplayModes: ["inline"],
        containerDimensions: { maxHeight: MAX_HEIGHT },
        locale: navigator.language,
        timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
        toolInfo: { tool: options.tool as Wire },
      },
    },
  );
  answerRequests(bridge, options);
  signal.addEventListener("abort", () => bridge.close());
  prefersDark.addEventListener("change", () => bridge.sendHostContextChange({ theme: theme() }), { signal });
  bridge.addEventListener("sizechange", ({ height }) => {
    if (height !== undefined) frame.style.height = `${Math.min(height, MAX_HEIGHT)}px`;
  });
  // Sending fails only once the view has gone, when nobody is left to tell.
  bridge.addEventListener("initialized", () => sendCall(bridge, options).catch(() => {}));

  const sandboxReady = new Promise((resolve, reject) => {
    bridge.addEventListener("sandboxready", resolve);
    const advice = "Serve mcp-wasm-client/sandbox.html there, and allow it in this page's frame-src.";
    setTimeout(
      () => reject(new McpError("timeout", `${frame.src} did not answer. ${advice}`)),
      SANDBOX_TIMEOUT_MS,
    );
  });
  const sandbox = frame.contentWindow as Window;
  await Promise.all([bridge.connect(new PostMessageTransport(sandbox, sandbox)), sandboxReady]);
  await bridge.sendSandboxResourceReady(page);
}

/** The bridge has the official SDK's types for the same wire shapes. */
type Wire = never;

async function sendCall(bridge: Library.AppBridge, options: AppViewOptions) {
  await bridge.sendToolInput({ arguments: options.arguments ?? {} });
  await Promise.resolve(options.result).then(
    (result) => bridge.sendToolResult(result as Wire),
    (error) => bridge.sendToolCancelled({ reason: messageOf(error) }),
  );
}

function answerRequests(bridge: Library.AppBridge, options: AppViewOptions) {
  const callTool = toolCaller(options);
  const { onMessage, onModelContext } = options;
  const withConsent = limitRefusals();
  bridge.oncalltool = (params, { mcpReq }) =>
    withConsent(mcpReq.signal, (signal) => callTool(params, signal)) as Wire;
  bridge.onreadresource = ({ uri }, { mcpReq: { signal } }) =>
    clientOf(options).readResource({ uri }, { signal }) as Wire;
  bridge.onlistresources = (_, { mcpReq: { signal } }) =>
    clientOf(options).listResources({}, { signal }) as Wire;
  bridge.onlistresourcetemplates = (_, { mcpReq: { signal } }) =>
    clientOf(options).listResourceTemplates({}, { signal }) as Wire;
  bridge.onopenlink = ({ url }, { mcpReq }) =>
    withConsent(mcpReq.signal, async (signal) => {
      const message = "This server's app wants to open a page.";
      const { action } = await confirmUrl({ url, message }, { name: options.server, signal });
      if (action !== "accept") throw new McpError("denied", "The link was not opened.");
      return {};
    }).catch(() => ({ isError: true }));
  bridge.onmessage = async ({ content }) => {
    onMessage?.(content as ContentBlock[]);
    return { isError: !onMessage };
  };
  if (onModelContext) {
    bridge.onupdatemodelcontext = async (context) => {
      onModelContext(context as Wire);
      return {};
    };
  }
}
