// Chat Completions, as the many servers that copy it speak it. The library's own stream helper is too strict.
import { fromModelReply, toModelRequest } from "mcp-wasm-client/host";
import type OpenAI from "openai";
import { type CallPiece, joinCalls } from "./openai-chat-calls.js";
import { createClient, listModels } from "./openai-client.js";
import type { Endpoint, Provider, ReplyEnding } from "./types.js";

const format = "openai-chat";
/** Only OpenAI itself takes documents in this format. */
const media: Provider["media"] = ["image"];

const ENDINGS = new Map<unknown, ReplyEnding>([
  ["stop", "complete"],
  ["tool_calls", "complete"],
  ["function_call", "complete"],
  ["eos", "complete"],
  ["eos_token", "complete"],
  ["end_turn", "complete"],
  ["length", "length"],
  ["model_length", "length"],
  ["content_filter", "filtered"],
]);

interface Delta {
  content?: string | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  tool_calls?: CallPiece[] | null;
}

export function createProvider(endpoint: Endpoint): Provider {
  const client = createClient(endpoint);
  const model = endpoint.name;
  return {
    format,
    media,
    listModels: () => listModels(client),
    message: (role, content) => ({ role, content }),

    async reply(messages, { tools, signal, onText }) {
      const body = {
        model,
        messages: messages as OpenAI.ChatCompletionMessageParam[],
        tools: tools.length > 0 ? (tools as OpenAI.ChatCompletionTool[]) : undefined,
      };
      const pieces: CallPiece[] = [];
      let content = "";
      let reasoning: string | undefined;
      let finishReason: unknown;
      for await (const chunk of await client.chat.completions.create({ ...body, stream: true }, { signal })) {
        const choice = chunk.choices?.[0];
        const delta: Delta = choice?.delta ?? {};
        const text = delta.content || delta.refusal || "";
        content += text;
        onText(text);
        if (delta.reasoning_content != null) reasoning = (reasoning ?? "") + delta.reasoning_content;
        pieces.push(...(delta.tool_calls ?? []));
        finishReason = choice?.finish_reason || finishReason;
      }
      const message = {
        role: "assistant",
        content,
        // DeepSeek refuses a conversation from which this is missing.
        reasoning_content: reasoning,
        tool_calls: pieces.length > 0 ? joinCalls(pieces) : undefined,
      };
      return { ending: ENDINGS.get(finishReason) ?? "broken", messages: [message], turn: message };
    },

    async sample(request, signal) {
      const body = await toModelRequest(format, request, { model, media, maxTokensField: "max_tokens" });
      return fromModelReply(format, await client.chat.completions.create(body, { signal }), request);
    },
  };
}
