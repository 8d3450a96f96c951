// The host's side of the MCP Apps protocol, from the handshake to the teardown.
import { McpError } from "../../../src/js/error.js";
import { replaceExactNumbers } from "../../../src/js/exact_numbers.js";
import { messageOf, pause } from "../dom.js";
import { withPlainNumbers } from "../exact-json.js";
import type * as Library from "./bridge.js";
import { asLibraryExpects } from "./leniency.js";
import type { AppViewOptions } from "./options.js";
import { answerRequests, type Wire } from "./requests.js";
import type { AppPage } from "./server.js";

const HOST_INFO = { name: "mcp-wasm-client/ui", version: "1" };
const MAX_HEIGHT = 1200;
const SANDBOX_TIMEOUT_MS = 20_000;
/** How long an app has to answer the teardown, once it has no tool call under way. */
const TEARDOWN_GRACE_MS = 3000;
/** A call that saves its state may wait for the user's consent. */
const TEARDOWN_LIMIT_MS = 60_000;

export interface RunningApp {
  /** Resolves once the sandbox has the app's page. */
  loaded: Promise<void>;
  isInitialized(): boolean;
  /** Tells the app that it is about to go, and waits while it saves. Never rejects. */
  tearDown(): Promise<void>;
}

/** Everything ends when `signal` aborts. */
export function runApp(
  library: typeof Library,
  frame: HTMLIFrameElement,
  page: AppPage,
  options: AppViewOptions,
  signal: AbortSignal,
): RunningApp {
  const hostContext = () => ({ ...appearance(frame), ...fixedContext(options) });
  // Given a client, the bridge would forward tool calls itself, without approval.
  const bridge = new library.AppBridge(null, HOST_INFO, capabilities(options, page), {
    hostContext: hostContext(),
  });
  const leaving = new AbortController();
  const { callsSettled } = answerRequests(bridge, options, signal, leaving.signal);
  signal.addEventListener("abort", () => bridge.close());
  bridge.addEventListener("sizechange", ({ height }) => {
    if (height !== undefined) frame.style.height = `${Math.min(height, MAX_HEIGHT)}px`;
  });

  // Each `ui/initialize` brings a new object, so an app that reloads itself counts as a new one.
  let greeted: object | undefined;
  const isInitialized = () => greeted !== undefined && greeted === bridge.getAppVersion();
  function updateContext() {
    // A frame that is hidden has no width to speak of.
    if (isInitialized() && !signal.aborted && frame.clientWidth > 0) bridge.setHostContext(hostContext());
  }
  watchAppearance(frame, updateContext, signal);
  bridge.addEventListener("initialized", () => {
    const app = bridge.getAppVersion();
    if (app === greeted) return;
    greeted = app;
    updateContext();
    // Sending fails only once the view has gone, when nobody is left to tell.
    sendCall(bridge, options, () => app === bridge.getAppVersion()).catch(() => {});
  });

  async function tearDown() {
    leaving.abort();
    const answered = bridge.teardownResource({}, { timeout: TEARDOWN_LIMIT_MS }).catch(() => {});
    const gaveUp = pause(TEARDOWN_GRACE_MS)
      .then(callsSettled)
      .then(() => pause(TEARDOWN_GRACE_MS / 3));
    await Promise.race([answered.then(callsSettled), gaveUp, pause(TEARDOWN_LIMIT_MS)]);
  }

  return { loaded: load(library, bridge, frame, page), isInitialized, tearDown };
}

async function load(
  library: typeof Library,
  bridge: Library.AppBridge,
  frame: HTMLIFrameElement,
  page: AppPage,
) {
  const sandboxReady = new Promise((resolve, reject) => {
    bridge.addEventListener("sandboxready", resolve);
    const advice = "Serve mcp-wasm-client/sandbox.html there, and allow it in this page's frame-src.";
    setTimeout(
      () => reject(new McpError("timeout", `${frame.src} did not answer. ${advice}`)),
      SANDBOX_TIMEOUT_MS,
    );
  });
  const sandbox = frame.contentWindow as Window;
  const transport = new library.PostMessageTransport(sandbox, sandbox);
  const send = transport.send.bind(transport);
  // An app's own library accepts only plain numbers.
  transport.send = (message, options) => send(replaceExactNumbers(message, Number), options);
  await Promise.all([bridge.connect(transport), sandboxReady]);
  const receive = transport.onmessage;
  transport.onmessage = (message, extra) => receive?.(asLibraryExpects(message), extra);
  await bridge.sendSandboxResourceReady(page);
}

const capabilities = ({ onMessage, onModelContext }: AppViewOptions, { permissions }: AppPage) => ({
  sandbox: { permissions },
  openLinks: {},
  serverTools: {},
  serverResources: {},
  message: onMessage && { text: {} },
  updateModelContext: onModelContext && { text: {}, structuredContent: {} },
});

const fixedContext = ({ tool }: AppViewOptions) => ({
  platform: "web" as const,
  displayMode: "inline" as const,
  availableDisplayModes: ["inline" as const],
  locale: navigator.language,
  timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  toolInfo: { tool: tool as Wire },
});

function appearance(frame: HTMLIFrameElement) {
  // The styles make it white in a dark scheme, which the page may have chosen by CSS or by a meta tag.
  const isDark = getComputedStyle(frame).color === "rgb(255, 255, 255)";
  const width = frame.clientWidth;
  return {
    theme: isDark ? ("dark" as const) : ("light" as const),
    containerDimensions: { maxHeight: MAX_HEIGHT, ...(width > 0 && { width }) },
  };
}

function watchAppearance(frame: HTMLIFrameElement, onChange: () => void, signal: AbortSignal) {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", onChange, { signal });
  const observer = new ResizeObserver(onChange);
  observer.observe(frame);
  signal.addEventListener("abort", () => observer.disconnect());
}

async function sendCall(bridge: Library.AppBridge, options: AppViewOptions, isSameApp: () => boolean) {
  await bridge.sendToolInput({ arguments: withPlainNumbers(options.arguments ?? {}) });
  const [outcome] = await Promise.allSettled([options.result]);
  if (!isSameApp()) return;
  if (outcome.status === "fulfilled") await bridge.sendToolResult(outcome.value as Wire);
  else await bridge.sendToolCancelled({ reason: messageOf(outcome.reason) });
}
