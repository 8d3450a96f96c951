// What each server's client is given: sign-in, the dialogs, and listeners for the log.
import { type ClientOptions, McpError } from "mcp-wasm-client";
import type { HostCallTag } from "mcp-wasm-client/host";
import { relayFetch } from "mcp-wasm-client/relay";
import { APPS_EXTENSION, dialogs, type Generate, reviewSampling } from "mcp-wasm-client/ui";
import { describeFailure } from "../models/failures.js";
import { loadProvider, type ModelSettings } from "../models/providers.js";
import { findRunning, markDeclined } from "./calls.js";
import { readyModel } from "./model.js";
import type { ServerSetup } from "./setups.js";
import { authOf } from "./sign-in.js";
import { site } from "./site.js";
import { failureRecorder, loggingFetch, messageRecorder } from "./traffic.js";

function fetchFor({ config, relayed }: ServerSetup): typeof fetch {
  if (!relayed || !site.relayUrl) return fetch;
  const relayUrl = new URL(site.relayUrl, location.href);
  relayUrl.searchParams.set("server", new URL(config.url).origin);
  return relayFetch(relayUrl);
}

export function clientOptions(name: string, setup: ServerSetup): ClientOptions {
  return {
    clientInfo: { name: "mcp-chat", title: "MCP Chat", version: "1.0.0" },
    // A browser's WebSocket can carry no credentials.
    ...(/^wss?:/.test(setup.config.url)
      ? {}
      : { auth: authOf(setup), fetch: loggingFetch(name, fetchFor(setup)) }),
    on: { message: messageRecorder(name) },
    intercept: failureRecorder(name),
    extensions: APPS_EXTENSION,
    ...dialogs({ name }),
    onSampling(request, context) {
      const generate = readyModel.value && sampleWith(readyModel.value);
      return reviewSampling(request, { ...context, name, generate }).catch((error) => {
        const id = (context.call as HostCallTag | undefined)?.id;
        if (error instanceof McpError && error.kind === "denied") markDeclined(findRunning(name, id));
        throw error;
      });
    },
  };
}

const sampleWith =
  (settings: ModelSettings): Generate =>
  async (request, { signal }) => {
    try {
      return await (await loadProvider(settings)).sample(request, signal);
    } catch (error) {
      throw signal.aborted ? error : new Error(describeFailure(error, settings));
    }
  };
