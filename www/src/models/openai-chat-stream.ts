// Reads a Chat Completions stream. The library's reader hides `[DONE]`, and skips some servers' errors.
import { createParser } from "eventsource-parser";
import { reasonIn } from "./failures.js";
import type { CallPiece } from "./openai-chat-calls.js";
import type { ReasoningPiece } from "./openai-chat-reasoning.js";

export interface Delta extends ReasoningPiece {
  /** A list of parts, from a server that streams its thinking among them. */
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: CallPiece[] | null;
}

interface Chunk {
  object?: string;
  error?: unknown;
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
}

export interface StreamEnd {
  finishReason?: string;
  /** The server marked the end, so the connection was not cut. */
  isDone: boolean;
}

/** Throws the server's own sentence if it reports an error within the stream. */
export async function readStream(response: Response, onDelta: (delta: Delta) => void): Promise<StreamEnd> {
  const end: StreamEnd = { isDone: false };
  /** All that came while there was no event: a server may answer with one JSON body in place of a stream. */
  let body: string | undefined = "";

  function readChunk(chunk: Chunk | null, part: "delta" | "message") {
    const choice = chunk?.choices?.[0];
    const error = chunk?.object === "error" ? chunk : chunk?.error || choice?.error;
    if (error) fail(error);
    onDelta(choice?.[part] ?? {});
    end.finishReason = choice?.finish_reason || end.finishReason;
  }
  const parser = createParser({
    onEvent({ event, data }) {
      body = undefined;
      if (end.isDone) return;
      if (event === "error") fail(data);
      end.isDone = data.startsWith("[DONE]");
      if (!end.isDone && event !== "ping" && data.trim()) readChunk(JSON.parse(data), "delta");
    },
    // Some versions of llama.cpp write a field of this name, and then `[DONE]`.
    onError: ({ field, value }) => field === "error" && fail(value),
  });

  for await (const text of textsOf(response)) {
    if (body !== undefined) body += text;
    parser.feed(text);
    if (end.isDone) return end;
  }
  // The last event may lack its blank line.
  parser.feed("\n\n");
  if (body === undefined) return end;
  readChunk(JSON.parse(body), "message");
  return { ...end, isDone: true };
}

function fail(error: unknown): never {
  throw new Error(reasonIn(error));
}

/** Safari cannot iterate over a stream. */
async function* textsOf({ body }: Response) {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}
