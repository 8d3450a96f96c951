// Chat Completions, as the many servers that copy it speak it. The library's own stream helper is too strict.
import { sampleModel } from "mcp-wasm-client/host";
import type OpenAI from "openai";
import { type CallPiece, forHistory, joinCalls } from "./openai-chat-calls.js";
import { createClient, listModels } from "./openai-client.js";
import type { Endpoint, Provider, ReplyEnding } from "./types.js";

const format = "openai-chat";
/** Servers differ in which of these they stream their thinking in. DeepSeek refuses a history that lacks it. */
const REASONING_FIELDS = ["reasoning_content", "reasoning"] as const;

const ENDINGS = new Map<unknown, ReplyEnding>([
  ["stop", "complete"],
  ["tool_calls", "complete"],
  ["tool_use", "complete"],
  ["function_call", "complete"],
  ["stop_sequence", "complete"],
  ["eos", "complete"],
  ["eos_token", "complete"],
  ["end_turn", "complete"],
  ["length", "length"],
  ["max_tokens", "length"],
  ["model_length", "length"],
  ["content_filter", "filtered"],
]);

interface Delta {
  /** A list of parts, from a server that streams its thinking among them. */
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  tool_calls?: CallPiece[] | null;
}

function textOf({ content, refusal }: Delta): string {
  const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content;
  return text || refusal || "";
}

export function createProvider(endpoint: Endpoint): Provider {
  const client = createClient(endpoint);
  const model = endpoint.name;
  return {
    format,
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
      const reasoning: Record<string, string> = {};
      let finishReason: string | undefined;
      for await (const chunk of await client.chat.completions.create({ ...body, stream: true }, { signal })) {
        const choice = chunk.choices?.[0];
        const delta: Delta = choice?.delta ?? {};
        const text = textOf(delta);
        content += text;
        onText(text);
        for (const field of REASONING_FIELDS) {
          if (typeof delta[field] === "string") reasoning[field] = (reasoning[field] ?? "") + delta[field];
        }
        pieces.push(...(delta.tool_calls ?? []));
        finishReason = choice?.finish_reason || finishReason;
      }
      const calls = pieces.length > 0 ? joinCalls(pieces) : undefined;
      const message = { role: "assistant", content, ...reasoning, tool_calls: calls?.map(forHistory) };
      const ending = ENDINGS.get(finishReason?.toLowerCase()) ?? "broken";
      return { ending, messages: [message], turn: { ...message, tool_calls: calls } };
    },

    sample: (request, signal) =>
      sampleModel(format, request, { model }, (body) => client.chat.completions.create(body, { signal })),
  };
}
