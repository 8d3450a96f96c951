import { type Content, FinishReason, GoogleGenAI, type Part, type Tool } from "@google/genai/web";
import { fromModelReply, toModelRequest } from "mcp-wasm-client/host";
import { type ModelSettings, type Provider, providerFetch } from "./providers.js";

const format = "gemini";

export function createProvider({ baseUrl, key, name: model }: ModelSettings): Provider {
  const { models } = new GoogleGenAI({
    apiKey: key || "none",
    httpOptions: { baseUrl, fetch: providerFetch },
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

    async reply(messages, { tools, signal: abortSignal, onText }) {
      const config = { abortSignal, tools: tools.length > 0 ? (tools as Tool[]) : undefined };
      // Parts go back as they came, because they carry signatures that the model checks.
      const parts: Part[] = [];
      let cutOff = false;
      for await (const chunk of await models.generateContentStream({
        model,
        contents: messages as Content[],
        config,
      })) {
        const [candidate] = chunk.candidates ?? [];
        for (const part of candidate?.content?.parts ?? []) {
          if (part.text && !part.thought) onText(part.text);
          if (part.text !== "" || part.thoughtSignature) parts.push(part);
        }
        cutOff ||= candidate?.finishReason === FinishReason.MAX_TOKENS;
      }
      return { message: { role: "model", parts }, cutOff };
    },

    async sample(request, abortSignal) {
      const body = await toModelRequest(format, request, { model });
      const reply = await models.generateContent({ ...body, config: { ...body.config, abortSignal } });
      return fromModelReply(format, reply, request);
    },
  };
}
