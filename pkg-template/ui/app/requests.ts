// The answers to what an app asks of its host.
import { McpError } from "../../../src/js/error.js";
import type { ContentBlock } from "../../types/protocol.js";
import { confirmUrl } from "../dialogs/url.js";
import { pause } from "../dom.js";
import type { AppBridge } from "./bridge.js";
import type { AppViewOptions } from "./options.js";
import { limitRefusals } from "./refusals.js";
import { clientOf, toolCaller } from "./server.js";

/** The bridge has the official SDK's types for the same wire shapes. */
export type Wire = never;

/** Once `leaving` aborts, the app may still save through its tools, but may open no link and send no message. */
export function answerRequests(
  bridge: AppBridge,
  options: AppViewOptions,
  shown: AbortSignal,
  leaving: AbortSignal,
) {
  const callTool = toolCaller(options, shown);
  const { onMessage, onModelContext } = options;
  const withConsent = limitRefusals();
  const calls = new Set<Promise<unknown>>();

  bridge.oncalltool = (params, { mcpReq }) => {
    const call = withConsent(mcpReq.signal, (signal) => callTool(params, signal));
    calls.add(call);
    return call.finally(() => calls.delete(call)) as Wire;
  };
  bridge.onreadresource = ({ uri }, { mcpReq: { signal } }) =>
    clientOf(options).readResource({ uri }, { signal }) as Wire;
  bridge.onlistresources = (_, { mcpReq: { signal } }) =>
    clientOf(options).listResources({}, { signal }) as Wire;
  bridge.onlistresourcetemplates = (_, { mcpReq: { signal } }) =>
    clientOf(options).listResourceTemplates({}, { signal }) as Wire;
  bridge.onopenlink = ({ url }, { mcpReq }) =>
    withConsent(AbortSignal.any([mcpReq.signal, leaving]), async (signal) => {
      const message = "This server's app wants to open a page.";
      const { action } = await confirmUrl({ url, message }, { name: options.server, signal });
      if (action !== "accept") throw new McpError("denied", "The link was not opened.");
      return {};
    }).catch(() => ({ isError: true }));
  bridge.onmessage = async ({ content }) => {
    if (!onMessage || leaving.aborted) return { isError: true };
    onMessage(content as ContentBlock[]);
    return { isError: false };
  };
  if (onModelContext) {
    bridge.onupdatemodelcontext = async (context) => {
      onModelContext(context as Wire);
      return {};
    };
  }

  async function callsSettled() {
    // A request that arrived just now reaches its handler a few microtasks later.
    await pause();
    while (calls.size > 0) await Promise.allSettled(calls);
  }
  return { callsSettled };
}
