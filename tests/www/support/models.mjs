// Scripted stand-ins for the three model APIs, in their wire formats. A turn is `{ text, calls, cutOff }`.
import { json } from "node:stream/consumers";
import { listen } from "../../support/listen.mjs";

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

const APIS = {
  openai: {
    path: "/v1",
    keyHeader: "authorization",
    models: { data: [{ id: "scripted" }] },
    whole: (content) => ({
      model: "scripted",
      choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }],
    }),
    *events({ text, calls, cutOff }) {
      const chunk = (delta, finish_reason = null) => ({
        id: "1",
        choices: [{ index: 0, delta, finish_reason }],
      });
      for (const content of halves(text)) yield chunk({ role: "assistant", content });
      for (const [index, [name, input]] of calls.entries()) {
        yield chunk({ tool_calls: [{ index, id: `call_${index}`, type: "function", function: { name } }] });
        for (const part of halves(JSON.stringify(input)))
          yield chunk({ tool_calls: [{ index, function: { arguments: part } }] });
      }
      yield chunk({}, cutOff ? "length" : calls.length ? "tool_calls" : "stop");
    },
  },
  anthropic: {
    path: "",
    keyHeader: "authorization",
    models: { data: [{ id: "scripted" }], has_more: false },
    whole: (text) => ({
      model: "scripted",
      role: "assistant",
      content: [{ type: "text", text }],
      stop_reason: "end_turn",
    }),
    *events({ text, calls }) {
      function* block(index, content_block, deltas) {
        yield { type: "content_block_start", index, content_block };
        for (const delta of deltas) yield { type: "content_block_delta", index, delta };
        yield { type: "content_block_stop", index };
      }
      yield { type: "message_start", message: { id: "1", role: "assistant", content: [], usage: {} } };
      yield* block(
        0,
        { type: "text", text: "" },
        halves(text).map((text) => ({ type: "text_delta", text })),
      );
      for (const [index, [name, input]] of calls.entries()) {
        const deltas = halves(JSON.stringify(input)).map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        }));
        yield* block(index + 1, { type: "tool_use", id: `call_${index}`, name, input: {} }, deltas);
      }
      yield {
        type: "message_delta",
        delta: { stop_reason: calls.length ? "tool_use" : "end_turn" },
        usage: {},
      };
      yield { type: "message_stop" };
    },
  },
  gemini: {
    path: "",
    keyHeader: "x-goog-api-key",
    models: { models: [{ name: "models/scripted", supportedGenerationMethods: ["generateContent"] }] },
    whole: (text) => ({
      modelVersion: "scripted",
      candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }],
    }),
    *events({ text, calls }) {
      const chunk = (parts, finishReason) => ({
        candidates: [{ content: { role: "model", parts }, finishReason }],
      });
      for (const half of halves(text)) yield chunk([{ text: half }]);
      yield chunk(
        calls.map(([name, args]) => ({ functionCall: { name, args }, thoughtSignature: "c2lnbmVk" })),
        "STOP",
      );
    },
  },
};

export const PROVIDERS = Object.keys(APIS);

/**
 * Gives `turns` in order. A call names its tool by a pattern. A turn with `hold` never ends, and one with
 * `status` is an HTTP error. `requests` are the bodies that were posted, each with its `key`.
 */
export async function serveModel(t, provider, turns) {
  const api = APIS[provider];
  const requests = [];
  const { origin, stop } = await listen(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader(
      "access-control-allow-headers",
      request.headers["access-control-request-headers"] ?? "",
    );
    const reply = (status, body, headers) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(JSON.stringify(body));
    if (request.method !== "POST") return reply(200, api.models);
    const body = await json(request);
    requests.push({ ...body, key: request.headers[api.keyHeader] });
    const { text = "", calls = [], status, headers, hold, cutOff } = turns.shift();
    if (status) return reply(status, { error: { message: text } }, headers);
    if (!body.stream && !request.url.includes("stream")) return reply(200, api.whole(text));

    const names = [...JSON.stringify(body.tools ?? []).matchAll(/"name":"([^"]+)"/g)].map(([, name]) => name);
    const named = calls.map(([tool, input]) => [names.find((name) => name.match(tool)) ?? `${tool}`, input]);
    const events = [...api.events({ text, calls: named, cutOff })];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of hold ? events.slice(0, -1) : events) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    if (!hold) response.end();
  });
  t.after(stop);
  return { provider, url: origin + api.path, requests };
}
