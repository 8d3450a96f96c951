import type { CreateMessageRequestParams, CreateMessageResult, ModelPreferences } from "../types/protocol.js";
import { load, wasm } from "../wasm/host.js";
import type { ModelChoice, ModelFormat, ModelRequests, SamplingOptions } from "./types/formats.js";

/**
 * Answers a sampling request with a model. `send` posts a request to the model's API, and gives its whole
 * response. It is called a second time if the API asks for the token limit in another field.
 */
export async function sampleModel<F extends ModelFormat>(
  format: F,
  request: CreateMessageRequestParams,
  options: SamplingOptions,
  send: (body: ModelRequests[F]) => PromiseLike<unknown>,
): Promise<CreateMessageResult> {
  const ask = async (using: SamplingOptions) =>
    fromModelReply(format, await send(await toModelRequest(format, request, using)), request);
  try {
    return await ask(options);
  } catch (error) {
    const wantsNewerField = format === "openai-chat" && `${error}`.includes("max_completion_tokens");
    if (!wantsNewerField || options.maxTokensField) throw error;
    return ask({ ...options, maxTokensField: "max_completion_tokens" });
  }
}

/** Turns what `onSampling` receives into a request for a model's API, with its tokens capped. */
export async function toModelRequest<F extends ModelFormat>(
  format: F,
  request: CreateMessageRequestParams,
  options: SamplingOptions,
): Promise<ModelRequests[F]> {
  await load();
  return wasm.toModelRequest(format, request, options);
}

/**
 * Turns the API's whole response to `request` into what `onSampling` returns.
 *
 * A reply that was cut off gives no calls. A model's reasoning travels in the `_meta` of its calls, since it needs
 * that back in the next round, so the server can read whatever the API has not encrypted.
 */
export async function fromModelReply(
  format: ModelFormat,
  reply: unknown,
  request: CreateMessageRequestParams,
): Promise<CreateMessageResult> {
  await load();
  return wasm.fromModelReply(format, reply, request);
}

/** Picks by the server's hints, then by its priorities. Without either, or in a tie, the earlier model wins. */
export async function pickModel<M extends ModelChoice>(
  models: readonly M[],
  preferences?: ModelPreferences,
): Promise<M> {
  await load();
  return wasm.pickModel(models, preferences);
}
