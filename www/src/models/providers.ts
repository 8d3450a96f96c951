// The model APIs. Each vendor's library loads when it is first used.
import { NotSentError } from "./failures.js";
import { providerFetch, type RetryListener } from "./fetch.js";
import type { Endpoint, Provider } from "./types.js";

export interface ModelSettings extends Endpoint {
  provider: keyof typeof PROVIDERS;
  rememberKey: boolean;
  /** A key was given, and not stored. */
  keyWithheld?: boolean;
}

const chat = () => import("./openai-chat.js");

export const PROVIDERS = {
  ollama: { label: "Ollama", baseUrl: "http://127.0.0.1:11434/v1", load: chat },
  llamacpp: { label: "llama.cpp", baseUrl: "http://127.0.0.1:8080/v1", load: chat },
  responses: {
    label: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    load: () => import("./openai-responses.js"),
  },
  openai: { label: "OpenAI-compatible", baseUrl: "", load: chat },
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

export const originOf = (url: string) => (URL.canParse(url) ? new URL(url).origin : "");

/** Whether this is a vendor's own address, which answers nothing without a key. */
export const isVendor = (url: string) =>
  url.startsWith("https:") &&
  Object.values(PROVIDERS).some(({ baseUrl }) => originOf(baseUrl) === originOf(url));

export async function loadProvider(settings: ModelSettings, onRetry?: RetryListener): Promise<Provider> {
  if (/[^ -~]/.test(settings.key)) {
    throw new NotSentError(
      "The key holds a character that no key has, perhaps an invisible one. Enter it again.",
    );
  }
  // OpenAI's newest models take tools only through Responses, whichever entry its address was typed under.
  const isOpenAi = originOf(settings.baseUrl) === originOf(PROVIDERS.responses.baseUrl);
  const { createProvider } = await PROVIDERS[isOpenAi ? "responses" : settings.provider].load().catch(() => {
    throw new NotSentError("A part of this page could not be loaded. Check that you are online, and reload.");
  });
  return createProvider(settings, providerFetch(onRetry));
}
