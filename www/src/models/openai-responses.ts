// OpenAI's Responses API. Nothing is stored there, so each request carries the whole conversation.
import { replyEnding, sampleModel } from "mcp-wasm-client/host";
import type OpenAI from "openai";
import { createClient, listModels } from "./openai-client.js";
import type { Endpoint, Provider } from "./types.js";

const format = "openai-responses";

export function createProvider(endpoint: Endpoint, fetch: typeof globalThis.fetch): Provider {
  const client = createClient(endpoint, fetch);
  const model = endpoint.name;
  return {
    format,
    listModels: () => listModels(client),
    message: (role, content) => ({ role, content }),

    async reply(messages, { tools, instructions, cacheKey, signal, onText, onThinking }) {
      const body = {
        model,
        instructions,
        input: messages as OpenAI.Responses.ResponseInput,
        tools: tools as OpenAI.Responses.Tool[] | undefined,
        store: false,
        prompt_cache_key: cacheKey,
      };
      const finishedItems: unknown[] = [];
      let response: OpenAI.Responses.Response | undefined;
      for await (const event of await client.responses.create({ ...body, stream: true }, { signal })) {
        switch (event.type) {
          case "response.output_text.delta":
          case "response.refusal.delta":
            onText(event.delta, `${event.output_index} ${event.content_index}`);
            break;
          case "response.output_item.added":
            if (event.item.type === "reasoning") onThinking();
            break;
          case "response.output_item.done":
            finishedItems.push(event.item);
            break;
          case "response.completed":
          case "response.incomplete":
            response = event.response;
            break;
          case "response.failed":
            throw new Error(event.response.error?.message);
          case "error":
            throw new Error(event.message);
        }
      }
      // Reasoning items go back too: they carry the model's thinking, encrypted.
      const output = finishedItems.length > 0 ? finishedItems : (response?.output ?? []);
      const ending = await replyEnding(response?.incomplete_details?.reason ?? response?.status ?? "");
      return { ending, messages: output, turn: output };
    },

    sample: (request, signal) =>
      sampleModel(format, request, { model }, (body) =>
        client.responses.create({ ...body, store: false }, { signal }),
      ),
  };
}
