import { fromModelReply, toModelRequest } from "mcp-wasm-client/host";
import OpenAI from "openai";
import { type ModelSettings, type Provider, providerFetch } from "./providers.js";

const format = "openai-chat";

export function createProvider({ baseUrl, key, name: model }: ModelSettings): Provider {
  const client = new OpenAI({
    baseURL: baseUrl,
    // The library insists on a key, which local servers have no use for.
    apiKey: key || "none",
    defaultHeaders: key ? {} : { Authorization: null },
    dangerouslyAllowBrowser: true,
    fetch: providerFetch,
  });
  return {
    format,
    listModels: async () => (await client.models.list()).data.map(({ id }) => id),
    message: (role, content) => ({ role, content }),

    async reply(messages, { tools, signal, onText }) {
      const body = {
        model,
        messages: messages as OpenAI.ChatCompletionMessageParam[],
        tools: tools.length > 0 ? (tools as OpenAI.ChatCompletionTool[]) : undefined,
      };
      const stream = client.chat.completions.stream(body, { signal });
      stream.on("content", onText).on("refusal.delta", ({ delta }) => onText(delta));
      const [choice] = (await stream.finalChatCompletion()).choices;
      const { content, refusal, tool_calls } = choice?.message ?? {};
      return {
        message: {
          role: "assistant",
          content: content ?? refusal,
          tool_calls: tool_calls?.length ? tool_calls : undefined,
        },
        cutOff: choice?.finish_reason === "length",
      };
    },

    async sample(request, signal) {
      const body = await toModelRequest(format, request, { model });
      return fromModelReply(format, await client.chat.completions.create(body, { signal }), request);
    },
  };
}
