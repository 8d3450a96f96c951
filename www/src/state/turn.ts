// One turn of a conversation: ask the model, run the tools that it calls, and ask again.
import { batched } from "../batched.js";
import { mayBeAboutImages } from "../models/failures.js";
import { loadProvider, type ModelSettings, originOf } from "../models/providers.js";
import type { ModelReply, Provider, ReplyOptions } from "../models/types.js";
import { saveConversation } from "./archive.js";
import { trackCalls } from "./calls.js";
import { append, type Conversation, newReply, type Reply, remove } from "./conversation.js";
import { historyFor, sendsMedia } from "./history.js";
import { host, offeredTools, skillsOffered } from "./servers.js";

/** A model that keeps calling tools is stopped here, since each round costs money. */
const MAX_ROUNDS = 25;
/** With more than this, the model gets a search in place of the list. */
const MAX_LISTED_TOOLS = 40;
const DRAW_EVERY_MS = 50;
/** A browser lays out a growing table or paragraph whole. Drawing a longer reply less often bounds its share of time. */
const CHARACTERS_PER_EXTRA_MS = 500;
const SAVE_EVERY_MS = 1000;

interface Turn {
  conversation: Conversation;
  provider: Provider;
  /** The format and the service, which together decide whose messages can be sent back as they came. */
  api: string;
  tools: unknown[];
  signal: AbortSignal;
}

export async function runTurn(conversation: Conversation, settings: ModelSettings, signal: AbortSignal) {
  const [provider] = await Promise.all([loadProvider(settings), skillsOffered]);
  const api = `${provider.format} ${originOf(settings.baseUrl)}`;
  const note = (message: string) => append(conversation, { kind: "note", message });
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const tools = await toolsFor(conversation, provider, settings.name);
    const turn = { conversation, provider, api, tools, signal };
    const reply = newReply();
    const answer = await stream(turn, reply);
    if (answer?.ending !== "complete") return;
    const results = await runCalls(turn, reply, answer);
    if (reply.calls.value.length === 0 && !reply.text.value.trim()) {
      reply.ending.value = "empty";
      return;
    }
    if (results) {
      reply.native = { api, revision: conversation.revision, messages: [...answer.messages, ...results] };
    }
    if (reply.calls.value.length === 0) return;
    if (signal.aborted) return note("Stopped.");
  }
  note(`Paused after ${MAX_ROUNDS} rounds of tool calls.`);
}

async function toolsFor(conversation: Conversation, { format }: Provider, model: string) {
  let tools = await host.tools(format, { search: conversation.searches });
  // Counted only now, since that call waits for the lists that are on their way.
  if (!conversation.searches && offeredTools.value.length > MAX_LISTED_TOOLS) {
    conversation.searches = true;
    tools = await host.tools(format, { search: true });
  }
  const prefix = JSON.stringify([model, tools]);
  if (prefix !== conversation.prefix) conversation.revision++;
  conversation.prefix = prefix;
  return tools;
}

/** Fills in `reply`, which stays in the conversation if any of it was shown. Undefined if it was stopped. */
async function stream(turn: Turn, reply: Reply): Promise<ModelReply | undefined> {
  const { conversation, tools, signal } = turn;
  let text = "";
  const save = batched(() => saveConversation(conversation), SAVE_EVERY_MS);
  const draw = batched(() => {
    reply.text.value = text;
    save();
  }, DRAW_EVERY_MS);
  function onText(delta: string) {
    text += delta;
    draw(text.length / CHARACTERS_PER_EXTRA_MS);
  }
  append(conversation, reply);
  try {
    signal.throwIfAborted();
    const answer = await ask(turn, reply, { tools, cacheKey: conversation.id.value, signal, onText });
    signal.throwIfAborted();
    reply.ending.value = answer.ending;
    return answer;
  } catch (error) {
    reply.ending.value = signal.aborted ? "stopped" : "broken";
    if (signal.aborted) return undefined;
    if (!text) remove(conversation, reply);
    throw error;
  } finally {
    draw.flush();
    save.flush();
  }
}

/** APIs do not say in any one way that they refuse an image. Asking again without the images tells. */
async function ask({ conversation, provider, api }: Turn, reply: Reply, options: ReplyOptions) {
  const { revision } = conversation;
  const earlier = conversation.entries.value.filter((entry) => entry !== reply);
  const entries = earlier.slice(conversation.firstTold);
  let hasBegun = false;
  function onText(delta: string) {
    hasBegun ||= delta !== "";
    options.onText(delta);
  }
  try {
    return await provider.reply(historyFor(entries, provider, api, revision), { ...options, onText });
  } catch (error) {
    if (hasBegun || !mayBeAboutImages(error) || !entries.some(sendsMedia)) throw error;
  }
  const retold = entries.map((entry) => (sendsMedia(entry) ? { ...entry, native: undefined } : entry));
  const answer = await provider.reply(historyFor(retold, provider, api, revision + 1), options);
  for (const entry of entries.filter(sendsMedia)) entry.native = undefined;
  conversation.revision++;
  const message = "The model's service refused a tool's image, so the model was given only the text.";
  conversation.entries.value = [...earlier, { kind: "note", message }, reply];
  return answer;
}

/** The results in the API's format. Undefined if the turn was stopped before every call had begun. */
async function runCalls({ conversation, provider, api, signal }: Turn, reply: Reply, answer: ModelReply) {
  const told = conversation.entries.value.slice(conversation.firstTold);
  const history = historyFor(told, provider, api, conversation.revision);
  const track = trackCalls((call) => {
    reply.calls.value = [...reply.calls.value, call];
  });
  const onCall: typeof track = (state) => {
    track(state);
    if (signal.aborted) state.cancel();
    // Progress is not worth a write.
    if (state.status === "done" || !state.progress) saveConversation(conversation);
  };
  const unbegun = new AbortController();
  // Calls that are cancelled one by one still get results. One that waits for its server has no card to cancel yet.
  function stop() {
    for (const call of reply.calls.value) call.state.value.cancel();
    setTimeout(() => unbegun.abort());
  }
  signal.addEventListener("abort", stop);
  try {
    const options = { signal: unbegun.signal, conversation: history, onCall };
    return await host.runToolCalls(provider.format, answer.turn, options);
  } catch (error) {
    if (!signal.aborted) throw error;
    return undefined;
  } finally {
    signal.removeEventListener("abort", stop);
  }
}
