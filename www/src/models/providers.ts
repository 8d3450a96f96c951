// The model APIs. Each vendor's library loads when it is first used.
import type { CreateMessageRequestParams, CreateMessageResult } from "mcp-wasm-client";
import type { ModelFormat } from "mcp-wasm-client/host";
import { messageOf } from "../text.js";

export interface ModelSettings {
  provider: keyof typeof PROVIDERS;
  baseUrl: string;
  name: string;
  key: string;
  rememberKey: boolean;
}

export interface ReplyOptions {
  tools: unknown[];
  signal: AbortSignal;
  onText(delta: string): void;
}

/** Messages are in the vendor's own format, which the host reads and writes too. */
export interface Provider {
  format: ModelFormat;
  listModels(): Promise<string[]>;
  message(role: "user" | "assistant", text: string): unknown;
  reply(messages: unknown[], options: ReplyOptions): Promise<{ message: unknown; cutOff: boolean }>;
  sample(request: CreateMessageRequestParams, signal: AbortSignal): Promise<CreateMessageResult>;
}

const openAi = () => import("./openai.js");

export const PROVIDERS = {
  ollama: { label: "Ollama", baseUrl: "http://127.0.0.1:11434/v1", load: openAi },
  llamacpp: { label: "llama.cpp", baseUrl: "http://127.0.0.1:8080/v1", load: openAi },
  openai: { label: "OpenAI or compatible", baseUrl: "https://api.openai.com/v1", load: openAi },
  anthropic: {
    label: "Anthropic",
    baseUrl: "https://api.anthropic.com",
    load: () => import("./anthropic.js"),
  },
  gemini: {
    label: "Gemini",
    baseUrl: "https://generativelanguage.googleapis.com",
    load: () => import("./gemini.js"),
  },
};

export const loadProvider = async (settings: ModelSettings): Promise<Provider> =>
  (await PROVIDERS[settings.provider].load()).createProvider(settings);

/** The libraries' errors, with what to do about them. */
export function describeFailure(error: unknown, { baseUrl }: ModelSettings): string {
  const { status, cause } = Object(error);
  if (status === 401 || status === 403) return `The key is missing or was refused. ${messageOf(error)}`;
  if (![error, cause].some((candidate) => candidate instanceof UnreachableError)) return messageOf(error);
  return `Could not reach ${baseUrl}. Check that it is running there, and that it allows requests from ${location.origin} (CORS).`;
}

class UnreachableError extends Error {}

export const providerFetch: typeof fetch = async (input, init) => {
  // A redirect would take the key to another address.
  const request = new Request(input, { ...init, redirect: "error" });
  // The libraries' telemetry headers fail the CORS check of servers that list what they allow.
  for (const name of [...request.headers.keys()])
    if (name.startsWith("x-stainless")) request.headers.delete(name);
  return fetch(request).catch((cause) => {
    throw request.signal.aborted ? cause : new UnreachableError("Unreachable", { cause });
  });
};
