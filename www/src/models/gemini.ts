import { type Content, GoogleGenAI, type Part, type Tool } from "@google/genai/web";
import { replyEnding, sampleModel } from "mcp-wasm-client/host";
import type { Endpoint, Provider } from "./types.js";

const format = "gemini";

export function createProvider(
  { baseUrl, key, name: model }: Endpoint,
  fetch: typeof globalThis.fetch,
): Provider {
  const { models } = new GoogleGenAI({
    apiKey: key || "none",
    httpOptions: { baseUrl, fetch },
  });
  return {
    format,
    async listModels() {
      const { page } = await models.list({ config: { pageSize: 200 } });
      return page
        .filter(({ supportedActions }) => supportedActions?.includes("generateContent"))
        .map(({ name = "" }) => name.replace("models/", ""));
    },
    message: (role, text) => ({ role: role === "user" ? "user" : "model", parts: [{ text }] }),

    async reply(messages, { tools, instructions, signal: abortSignal, onText, onThinking }) {
      const config = {
        abortSignal,
        systemInstruction: instructions,
        tools: tools as Tool[] | undefined,
      };
      const contents = messages as Content[];
      // Parts go back as they came, because they carry signatures that the model checks.
      const parts: Part[] = [];
      let finishReason = "";
      let blocked = false;
      let callCount = 0;
      for await (const chunk of await models.generateContentStream({ model, contents, config })) {
        const [candidate] = chunk.candidates ?? [];
        for (const part of candidate?.content?.parts ?? []) {
          if (part.functionCall) callCount++;
          if (part.thought) onThinking();
          else onText(part.text ?? "", callCount);
          if (part.text !== "" || part.thoughtSignature) parts.push(part);
        }
        finishReason = candidate?.finishReason ?? finishReason;
        blocked ||= Boolean(chunk.promptFeedback?.blockReason);
      }
      const message = { role: "model", parts };
      return {
        ending: blocked ? "filtered" : await replyEnding(finishReason),
        messages: [message],
        turn: message,
      };
    },

    sample: (request, abortSignal) =>
      sampleModel(format, request, { model }, (body) =>
        models.generateContent({ ...body, config: { ...body.config, abortSignal } }),
      ),
  };
}
