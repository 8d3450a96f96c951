import type { GetPromptResult, ReadResourceResult } from "../types/protocol.js";
import { load, wasm } from "../wasm/host.js";
import type { AnswerOptions, ModelFormat, ModelMessages, ReplyEnding } from "./types/formats.js";

/**
 * A prompt or a resource that the user has chosen, as messages to append to a conversation. Past 200,000
 * characters in all, or `maxResultLength`, the model gets the start and the end of a long message.
 */
export async function toModelMessages<F extends ModelFormat>(
  format: F,
  result: GetPromptResult | ReadResourceResult,
  options?: AnswerOptions,
): Promise<ModelMessages[F][]> {
  await load();
  return wasm.toModelMessages(format, result, options);
}

/**
 * What a model's stop reason means, such as `finish_reason` or `stop_reason`, in the words of any API. It is for
 * an app that reads a stream itself, or whose framework runs calls that were cut off.
 */
export async function replyEnding(stopReason: string): Promise<ReplyEnding> {
  await load();
  return wasm.replyEnding(stopReason) as ReplyEnding;
}
