// The conversation: ask the model, run the tools that it calls, and ask again.
import { type Signal, signal } from "@preact/signals";
import { describeFailure, loadProvider, type ModelSettings, type Provider } from "../models/providers.js";
import { type Call, trackCalls } from "./calls.js";
import { catalogue, host } from "./servers.js";

/** A model that keeps calling tools is stopped here, since each round costs money. */
const MAX_ROUNDS = 25;
/** The most that OpenAI accepts. */
const MAX_TOOLS = 128;

export type Item =
  | { kind: "user" | "assistant"; text: Signal<string> }
  | { kind: "call"; call: Call }
  | { kind: "note" | "error"; message: string };

export const items = signal<Item[]>([]);
/** Set while a turn is under way. */
export const turn = signal<AbortController | undefined>();
/** What apps want the model to know, by call. It goes with the next message. */
export const appContext = new Map<Call, string>();

/** The conversation in the format of the provider that last spoke. */
let history: { format?: string; messages: unknown[] } = { messages: [] };

export function newChat() {
  turn.value?.abort();
  turn.value = undefined;
  items.value = [];
  history = { messages: [] };
  appContext.clear();
}

/** Sends `text`, or without it asks again after a failure. */
export async function send(settings: ModelSettings, text?: string) {
  const controller = new AbortController();
  turn.value = controller;
  const add = (item: Item) => {
    if (turn.value === controller) items.value = [...items.value, item];
  };
  const earlier = items.value;
  if (text) add({ kind: "user", text: signal(text) });
  try {
    const provider = await loadProvider(settings);
    controller.signal.throwIfAborted();
    if (history.format !== provider.format)
      history = { format: provider.format, messages: retell(earlier, provider) };
    if (text) history.messages.push(provider.message("user", [...appContext.values(), text].join("\n\n")));
    appContext.clear();
    await converse(provider, history.messages, text, controller, add);
  } catch (error) {
    if (controller.signal.aborted) add({ kind: "note", message: "Stopped." });
    else add({ kind: "error", message: describeFailure(error, settings) });
  } finally {
    if (turn.value === controller) turn.value = undefined;
  }
}

/** What was said, for another provider, which could not read the last one's tool calls. */
const retell = (said: Item[], provider: Provider) =>
  said.flatMap((item) =>
    "text" in item && item.text.value ? [provider.message(item.kind, item.text.value)] : [],
  );

async function converse(
  provider: Provider,
  messages: unknown[],
  query: string | undefined,
  controller: AbortController,
  add: (item: Item) => void,
) {
  // Ranking reorders the tools, which would spoil the provider's prompt cache, so it is only for too many.
  const narrowing = catalogue.value.length > MAX_TOOLS ? { query, limit: MAX_TOOLS } : {};
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const text = signal("");
    add({ kind: "assistant", text });
    // A call without its result would make the provider refuse the conversation, so only the words are kept.
    const keepWords = (why: string) =>
      messages.push(provider.message("assistant", `${text.value}\n\n[${why}]`.trim()));
    const options = { signal: controller.signal };
    try {
      const tools = await host.tools(provider.format, narrowing);
      const onText = (delta: string) => {
        text.value += delta;
      };
      const { message, cutOff } = await provider.reply(messages, { ...options, tools, onText });
      controller.signal.throwIfAborted();
      if (cutOff) {
        keepWords("Cut off at the token limit.");
        return add({ kind: "note", message: "The reply was cut off at the model's token limit." });
      }
      const onCall = trackCalls(
        () => controller.abort(),
        (call) => add({ kind: "call", call }),
      );
      const results = await host.runToolCalls(provider.format, message, { ...options, onCall });
      if (results.length === 0 && !text.value.trim()) {
        keepWords("No reply.");
        return add({ kind: "note", message: "The model gave no reply." });
      }
      messages.push(message, ...results);
      if (results.length === 0) return;
    } catch (error) {
      if (controller.signal.aborted)
        keepWords("Stopped by the user. Any tools called in this turn may have run.");
      throw error;
    }
  }
  add({ kind: "note", message: `Paused after ${MAX_ROUNDS} rounds of tool calls. Send a message to go on.` });
}
