import Anthropic from "@anthropic-ai/sdk";
import { fromModelReply, toModelRequest } from "mcp-wasm-client/host";
import { type ModelSettings, type Provider, providerFetch } from "./providers.js";

const format = "anthropic";
const MAX_TOKENS = 8192;

export function createProvider({ baseUrl, key, name: model }: ModelSettings): Provider {
  const client = new Anthropic({
    baseURL: baseUrl,
    apiKey: key || "none",
    dangerouslyAllowBrowser: true,
    fetch: providerFetch,
  });
  return {
    format,
    listModels: async () => (await client.models.list({ limit: 100 })).data.map(({ id }) => id),
    message: (role, content) => ({ role, content }),

    async reply(messages, { tools, signal, onText }) {
      const body = {
        model,
        max_tokens: MAX_TOKENS,
        messages: messages as Anthropic.MessageParam[],
        tools: tools.length > 0 ? (tools as Anthropic.Tool[]) : undefined,
      };
      const { content, stop_reason } = await client.messages
        .stream(body, { signal })
        .on("text", onText)
        .finalMessage();
      return { message: { role: "assistant", content }, cutOff: stop_reason === "max_tokens" };
    },

    async sample(request, signal) {
      const body = await toModelRequest(format, request, { model });
      return fromModelReply(format, await client.messages.create(body, { signal }), request);
    },
  };
}
