// Chat Completions, as the many servers that copy it speak it.
import { replyEnding, sampleModel } from "mcp-wasm-client/host";
import type OpenAI from "openai";
import { type CallPiece, forHistory, hasWholeArguments, joinCalls } from "./openai-chat-calls.js";
import { addReasoning, type ReasoningPiece, withoutBoundThinking } from "./openai-chat-reasoning.js";
import { type Delta, readStream, type StreamEnd } from "./openai-chat-stream.js";
import { createClient, listModels } from "./openai-client.js";
import type { Endpoint, Provider } from "./types.js";

const format = "openai-chat";

/** Some servers never give a reason. Then the mark at the end and whole arguments show that nothing is missing. */
const reasonOf = ({ finishReason, isDone }: StreamEnd, areCallsWhole: boolean) =>
  finishReason || (isDone && areCallsWhole ? "stop" : "");

function textOf({ content, refusal }: Delta): string {
  const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content;
  return text || refusal || "";
}

type Message = OpenAI.ChatCompletionMessageParam;
type UserContent = OpenAI.ChatCompletionUserMessageParam["content"];

const partsOf = (content: UserContent) =>
  typeof content === "string" ? [{ type: "text" as const, text: content }] : content;

const joinContent = (a: UserContent, b: UserContent) =>
  typeof a === "string" && typeof b === "string" ? `${a}\n\n${b}` : [...partsOf(a), ...partsOf(b)];

/** Some chat templates refuse two user messages in a row. */
function alternating(messages: Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role !== "user" || message.role !== "user") joined.push(message);
    else joined.splice(-1, 1, { role: "user", content: joinContent(last.content, message.content) });
  }
  return joined;
}

export function createProvider(endpoint: Endpoint, fetch: typeof globalThis.fetch): Provider {
  const client = createClient(endpoint, fetch);
  const model = endpoint.name;
  return {
    format,
    listModels: () => listModels(client),
    message: (role, content) => ({ role, content }),
    withoutThinking: (messages) => messages.map(withoutBoundThinking),

    async reply(messages, { tools, instructions, signal, onText, onThinking }) {
      const system = instructions ? [{ role: "system", content: instructions }] : [];
      const body = {
        model,
        messages: alternating([...system, ...messages] as Message[]),
        tools: tools as OpenAI.ChatCompletionTool[] | undefined,
      };
      const pieces: CallPiece[] = [];
      let content = "";
      const reasoning: ReasoningPiece = {};
      const request = client.chat.completions.create({ ...body, stream: true }, { signal });
      const end = await readStream(await request.asResponse(), (delta) => {
        const text = textOf(delta);
        content += text;
        if (delta.reasoning_content || delta.reasoning || delta.reasoning_details?.length) onThinking();
        onText(text);
        addReasoning(reasoning, delta);
        pieces.push(...(delta.tool_calls ?? []));
      });
      const calls = pieces.length > 0 ? joinCalls(pieces) : undefined;
      const message = { role: "assistant", content, ...reasoning, tool_calls: calls?.map(forHistory) };
      const ending = await replyEnding(reasonOf(end, calls?.every(hasWholeArguments) ?? true));
      return { ending, messages: [message], turn: { ...message, tool_calls: calls } };
    },

    sample: (request, signal) =>
      sampleModel(format, request, { model }, (body) => client.chat.completions.create(body, { signal })),
  };
}
