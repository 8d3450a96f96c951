// Scripted stand-ins for the model APIs, in their wire formats.
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../../support/listen.mjs";

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export const chatChunk = (delta, finish_reason = null) => ({
  id: "1",
  choices: [{ index: 0, delta, finish_reason }],
});

// In each API's `events`, the last is the one that says how the reply ended.
const APIS = {
  openai: {
    path: "/v1",
    keyHeader: "authorization",
    models: { data: [{ id: "scripted" }] },
    whole: (content) => ({
      model: "scripted",
      choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }],
    }),
    *events({ pieces, thinking, calls, reason }) {
      for (const reasoning_content of thinking ? halves(thinking) : [])
        yield chatChunk({ reasoning_content });
      for (const content of pieces) yield chatChunk({ role: "assistant", content });
      for (const [index, [name, input]] of calls.entries()) {
        yield chatChunk({
          tool_calls: [{ index, id: `call_${index}`, type: "function", function: { name } }],
        });
        for (const part of halves(input))
          yield chatChunk({ tool_calls: [{ index, function: { arguments: part } }] });
      }
      yield chatChunk({}, reason ?? (calls.length ? "tool_calls" : "stop"));
    },
  },
  responses: {
    path: "/v1",
    keyHeader: "authorization",
    models: { data: [{ id: "scripted" }] },
    whole: (text) => ({ model: "scripted", status: "completed", output: [responsesMessage(text)] }),
    *events({ pieces, thinking, calls, reason }) {
      const output = [
        ...(thinking ? [{ type: "reasoning", id: "rs_1", summary: [], encrypted_content: thinking }] : []),
        responsesMessage(pieces.join("")),
        ...calls.map(([name, input], index) => ({
          type: "function_call",
          call_id: `call_${index}`,
          name,
          arguments: input,
        })),
      ];
      if (thinking) yield { type: "response.output_item.added", item: output[0] };
      for (const delta of pieces) yield { type: "response.output_text.delta", delta };
      for (const item of output) yield { type: "response.output_item.done", item };
      const status = reason ? "incomplete" : "completed";
      yield { type: `response.${status}`, response: { status, output, incomplete_details: { reason } } };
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
    *events({ pieces, thinking, calls, reason }) {
      let index = 0;
      function* block(content_block, deltas) {
        yield { type: "content_block_start", index, content_block };
        for (const delta of deltas) yield { type: "content_block_delta", index, delta };
        yield { type: "content_block_stop", index: index++ };
      }
      yield { type: "message_start", message: { id: "1", role: "assistant", content: [], usage: {} } };
      if (thinking) {
        yield* block({ type: "thinking", thinking: "", signature: "" }, [
          { type: "thinking_delta", thinking },
          { type: "signature_delta", signature: "signed" },
        ]);
      }
      yield* block(
        { type: "text", text: "" },
        pieces.map((text) => ({ type: "text_delta", text })),
      );
      for (const [number, [name, input]] of calls.entries()) {
        const deltas = halves(input).map((partial_json) => ({ type: "input_json_delta", partial_json }));
        yield* block({ type: "tool_use", id: `call_${number}`, name, input: {} }, deltas);
      }
      const stop_reason = reason ?? (calls.length ? "tool_use" : "end_turn");
      yield { type: "message_delta", delta: { stop_reason }, usage: {} };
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
    *events({ pieces, thinking, calls, reason = "STOP" }) {
      const chunk = (parts, finishReason) => ({
        candidates: [{ content: { role: "model", parts }, finishReason }],
      });
      if (thinking) yield chunk([{ text: thinking, thought: true }]);
      for (const text of pieces) yield chunk([{ text }]);
      for (const [name, input] of calls)
        yield chunk([{ functionCall: { name, args: JSON.parse(input) }, thoughtSignature: "c2lnbmVk" }]);
      yield chunk([{ text: "" }], reason);
    },
  },
};

const responsesMessage = (text) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text, annotations: [] }],
});

export const PROVIDERS = Object.keys(APIS);

/** A request's conversation, whatever the API calls it. */
export const historyIn = (request) => request.messages ?? request.input ?? request.contents;

/**
 * Gives `turns` in order. A turn is one of these, or a function from the request to one:
 * - `{ text, thinking, calls, reason }`. A call is a pattern for its tool's name, and arguments or their JSON.
 *   `reason` is the API's own word for how the reply ended. `pieces` or `events` replace the usual stream.
 * - The same with `hold`, which never ends; `cut`, which closes early; or `drip`, milliseconds between events.
 * - `{ raw }`, the whole body of a 200 response.
 * - `{ status, text }` or `{ status, body, headers }`, an HTTP error.
 *
 * `requests` are the bodies that were posted, each with its `key` and its `source` text.
 */
export async function serveModel(t, provider, turns) {
  const api = APIS[provider];
  const requests = [];
  const { origin, stop } = await listen(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-expose-headers", "*");
    response.setHeader(
      "access-control-allow-headers",
      request.headers["access-control-request-headers"] ?? "",
    );
    const reply = (status, body, headers) =>
      response
        .writeHead(status, { "content-type": "application/json", "retry-after-ms": 1, ...headers })
        .end(typeof body === "string" ? body : JSON.stringify(body));
    if (request.method !== "POST") return reply(200, api.models);
    const source = await readText(request);
    const body = JSON.parse(source);
    requests.push({ ...body, source, key: request.headers[api.keyHeader] });
    const next = turns.shift() ?? { status: 400, text: "The script has no more turns." };
    const turn = typeof next === "function" ? await next(body) : next;
    const { text = "", calls = [], status } = turn;
    if (status) return reply(status, turn.body ?? { error: { message: text } }, turn.headers);
    if (turn.raw) return response.writeHead(200, { "content-type": "text/event-stream" }).end(turn.raw);
    if (!body.stream && !request.url.includes("stream")) return reply(200, api.whole(text));

    const names = [...JSON.stringify(body.tools ?? []).matchAll(/"name":"([^"]+)"/g)].map(([, name]) => name);
    const named = calls.map(([tool, input]) => [
      names.find((name) => name.match(tool)) ?? `${tool}`,
      typeof input === "string" ? input : JSON.stringify(input),
    ]);
    const events = turn.events ?? [...api.events({ pieces: halves(text), ...turn, calls: named })];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of turn.hold || turn.cut ? events.slice(0, -1) : events) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
      if (turn.drip) await sleep(turn.drip);
    }
    if (!turn.hold) response.end();
  });
  t.after(stop);
  return { provider, url: origin + api.path, requests, turns };
}
