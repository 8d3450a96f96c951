// Anthropic's Messages API. The library's own stream helper completes arguments that were cut off, and rounds
// large integers, so the blocks are joined here.
import Anthropic from "@anthropic-ai/sdk";
import { replyEnding, sampleModel } from "mcp-wasm-client/host";
import { tryParse } from "../text.js";
import type { Endpoint, Provider } from "./types.js";

const format = "anthropic";
const MAX_TOKENS = 8192;

type Block = Anthropic.ContentBlock;

/** A call's `input` becomes the JSON text that the model wrote. */
function extend(block: Block | undefined, delta: Anthropic.RawContentBlockDelta) {
  if (block?.type === "text" && delta.type === "text_delta") block.text += delta.text;
  if (block?.type === "thinking" && delta.type === "thinking_delta") block.thinking += delta.thinking;
  if (block?.type === "thinking" && delta.type === "signature_delta") block.signature = delta.signature;
  if (block?.type === "tool_use" && delta.type === "input_json_delta" && delta.partial_json) {
    block.input = (typeof block.input === "string" ? block.input : "") + delta.partial_json;
  }
}

/** The API takes back neither blank text nor an `input` that is not an object. */
function forHistory(block: Block): Block[] {
  if (block.type === "text") return block.text.trim() ? [block] : [];
  if (block.type !== "tool_use" || typeof block.input !== "string") return [block];
  return [{ ...block, input: tryParse(block.input) ?? {} }];
}

const isThinking = ({ type }: Block) => type === "thinking" || type === "redacted_thinking";

function withoutThinking(message: unknown) {
  const { role, content } = message as { role: string; content: Block[] };
  return { role, content: content.filter((block) => !isThinking(block)) };
}

export function createProvider(
  { baseUrl, key, name: model }: Endpoint,
  fetch: typeof globalThis.fetch,
): Provider {
  const client = new Anthropic({
    baseURL: baseUrl,
    apiKey: key || "none",
    dangerouslyAllowBrowser: true,
    fetch,
    maxRetries: 0,
  });
  return {
    format,
    listModels: async () => (await client.models.list({ limit: 100 })).data.map(({ id }) => id),
    message: (role, content) => ({ role, content }),
    withoutThinking: (messages) => messages.map(withoutThinking),

    async reply(messages, { tools, instructions, signal, onText, onThinking }) {
      const body = {
        model,
        max_tokens: MAX_TOKENS,
        system: instructions,
        messages: messages as Anthropic.MessageParam[],
        tools: tools as Anthropic.Tool[] | undefined,
        cache_control: { type: "ephemeral" } as const,
      };
      const blocks = new Map<number, Block>();
      let stopReason = "";
      for await (const event of await client.messages.create({ ...body, stream: true }, { signal })) {
        if (event.type === "content_block_start") {
          blocks.set(event.index, event.content_block);
          if (isThinking(event.content_block)) onThinking();
        }
        if (event.type === "message_delta") stopReason = event.delta.stop_reason ?? "";
        if (event.type !== "content_block_delta") continue;
        extend(blocks.get(event.index), event.delta);
        if (event.delta.type === "text_delta") onText(event.delta.text, event.index);
      }
      const content = [...blocks.values()];
      const message = { role: "assistant", content: content.flatMap(forHistory) };
      return { ending: await replyEnding(stopReason), messages: [message], turn: content };
    },

    sample: (request, signal) =>
      sampleModel(format, request, { model }, (body) => client.messages.create(body, { signal })),
  };
}
