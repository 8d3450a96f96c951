// The tool loop and sampling through each vendor's SDK. This file is both type-checked, with no cast, and run.
import Anthropic from "@anthropic-ai/sdk";
import { type Content, GoogleGenAI } from "@google/genai";
import type { CreateMessageRequestParams } from "mcp-wasm-client";
import { type Host, type ModelFormat, sampleModel } from "mcp-wasm-client/host";
import OpenAI from "openai";

interface Vendor {
  chat(host: Host, question: string): Promise<string | null | undefined>;
  sample(request: CreateMessageRequestParams): Promise<unknown>;
}

const model = "scripted";
const apiKey = "unused";

export function vendors(baseURL: string): Record<ModelFormat, Vendor> {
  const openai = new OpenAI({ baseURL, apiKey });
  const anthropic = new Anthropic({ baseURL, apiKey });
  const google = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl: baseURL } });
  return {
    "openai-chat": {
      async chat(host, content) {
        const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content }];
        for (;;) {
          const reply = await openai.chat.completions.create({
            model,
            messages,
            tools: await host.tools("openai-chat"),
          });
          const message = reply.choices[0]?.message;
          const results = await host.runToolCalls("openai-chat", reply);
          if (!message || results.length === 0) return message?.content;
          messages.push(message, ...results);
        }
      },
      sample: (request) =>
        sampleModel("openai-chat", request, { model }, (body) => openai.chat.completions.create(body)),
    },
    "openai-responses": {
      async chat(host, content) {
        const input: OpenAI.Responses.ResponseInput = [{ role: "user", content }];
        for (;;) {
          const reply = await openai.responses.create({
            model,
            input,
            tools: await host.tools("openai-responses"),
          });
          const results = await host.runToolCalls("openai-responses", reply);
          if (results.length === 0) return reply.output_text;
          input.push(...reply.output.filter((item) => item.type === "function_call"), ...results);
        }
      },
      sample: (request) =>
        sampleModel("openai-responses", request, { model }, (body) => openai.responses.create(body)),
    },
    anthropic: {
      async chat(host, content) {
        const messages: Anthropic.MessageParam[] = [{ role: "user", content }];
        for (;;) {
          const reply = await anthropic.messages.create({
            model,
            max_tokens: 99,
            messages,
            tools: await host.tools("anthropic"),
          });
          const results = await host.runToolCalls("anthropic", reply, { conversation: messages });
          if (results.length === 0) return reply.content.find((block) => block.type === "text")?.text;
          messages.push({ role: "assistant", content: reply.content }, ...results);
        }
      },
      sample: (request) =>
        sampleModel("anthropic", request, { model }, (body) => anthropic.messages.create(body)),
    },
    gemini: {
      async chat(host, text) {
        const contents: Content[] = [{ role: "user", parts: [{ text }] }];
        for (;;) {
          const reply = await google.models.generateContent({
            model,
            contents,
            config: { tools: await host.tools("gemini") },
          });
          const content = reply.candidates?.[0]?.content;
          const results = await host.runToolCalls("gemini", reply);
          if (!content || results.length === 0) return reply.text;
          contents.push(content, ...results);
        }
      },
      sample: (request) =>
        sampleModel("gemini", request, { model }, (body) => google.models.generateContent(body)),
    },
  };
}
