// A scripted model behind each vendor's HTTP API, on loopback.
import { json } from "node:stream/consumers";
import { listen } from "../support/listen.mjs";
import { turnOf } from "./support.mjs";

/** The API's whole response for a step: some text, or a list of `[name, arguments]` calls. */
export function responseOf(format, step) {
  const model = "scripted";
  const turn = Array.isArray(step) ? turnOf(format, step) : undefined;
  return {
    "openai-chat": () => ({
      model,
      choices: [
        {
          message: turn ?? { role: "assistant", content: step },
          finish_reason: turn ? "tool_calls" : "stop",
        },
      ],
    }),
    "openai-responses": () => ({
      model,
      object: "response",
      output: turn ?? [
        { type: "message", role: "assistant", content: [{ type: "output_text", text: step }] },
      ],
    }),
    anthropic: () => ({
      model,
      ...(turn ?? { role: "assistant", content: [{ type: "text", text: step }] }),
      stop_reason: turn ? "tool_use" : "end_turn",
    }),
    gemini: () => ({
      modelVersion: model,
      candidates: [{ content: turn ?? { role: "model", parts: [{ text: step }] }, finishReason: "STOP" }],
    }),
  }[format]();
}

/** Answers each request with the next step, and keeps the bodies in `requests`. */
export async function serveModel(format, steps) {
  const requests = [];
  const server = await listen(async (request, response) => {
    const step = steps[requests.push(await json(request)) - 1];
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify(responseOf(format, step)));
  });
  return { ...server, requests };
}
