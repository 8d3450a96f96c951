// One turn of a conversation: ask the model, run the tools that it calls, and ask again.
import { type Signal, signal } from "@preact/signals";
import type { CallState } from "mcp-wasm-client/host";
import { batched } from "../batched.js";
import { describeFailure, describeRetry, isAboutMedia, mayBeAboutContent } from "../models/failures.js";
import type { Retry } from "../models/fetch.js";
import { loadProvider, type ModelSettings, originOf } from "../models/providers.js";
import type { ModelReply, Provider, ReplyOptions } from "../models/types.js";
import { saveConversation } from "./archive.js";
import { type Call, updateCall } from "./calls.js";
import {
  type Activity,
  append,
  type Conversation,
  newReply,
  note,
  type Reply,
  remove,
} from "./conversation.js";
import { historyFor, sendsMedia } from "./history.js";
import { readyModel } from "./model.js";
import { scriptsSettled, scriptTools } from "./scripts.js";
import { host, offeredTools, skillsOffered } from "./servers.js";
import { holdingTurn } from "./turn-lock.js";

/** A model that keeps calling tools is stopped here, since each round costs money. */
const MAX_ROUNDS = 25;
/** With more than this, the model gets a search in place of the list. */
const MAX_LISTED_TOOLS = 40;
const DRAW_EVERY_MS = 50;
/** A browser lays out a growing table or paragraph whole. Drawing a longer reply less often bounds its share of time. */
const CHARACTERS_PER_EXTRA_MS = 500;
const SAVE_EVERY_MS = 1000;

const WAITING_FOR_MODEL = { label: "Waiting for the model…" };
const THINKING = { label: "Thinking…" };
const WRITING = { label: "" };
const WAITING_FOR_SERVER = { label: "Waiting for the server…" };

/** What the work of a turn is given. */
export interface TurnContext {
  conversation: Conversation;
  activity: Signal<Activity>;
  signal: AbortSignal;
  stop(): void;
}

interface Round extends TurnContext {
  provider: Provider;
  /** The format and the service, which together decide whose messages can be sent back as they came. */
  api: string;
  tools?: unknown[];
  instructions?: string;
}

/** Runs `work` as the conversation's turn, whichever conversation is open meanwhile. */
export function startTurn(conversation: Conversation, work: (context: TurnContext) => Promise<void>) {
  const controller = new AbortController();
  const stop = () => controller.abort();
  const activity = signal<Activity>(WAITING_FOR_MODEL);
  conversation.failure.value = undefined;
  const ended = holdingTurn(conversation.id.value, async () => {
    saveConversation(conversation);
    await work({ conversation, activity, signal: controller.signal, stop });
    await saveConversation(conversation);
  }).finally(() => {
    conversation.turn.value = undefined;
  });
  conversation.turn.value = { activity, stop, ended };
}

/** Each round asks the model that is chosen by then, as the page shows it. */
export async function converse(context: TurnContext) {
  const { conversation, signal } = context;
  for (let count = 0; count < MAX_ROUNDS; count++) {
    const settings = readyModel.value;
    if (!settings) return note(conversation, "Paused until you choose a model.");
    try {
      const hasCalled = await runRound(await prepare(context, settings));
      if (!hasCalled) return;
      signal.throwIfAborted();
    } catch (error) {
      if (signal.aborted) return note(conversation, "Stopped.");
      const message = describeFailure(error, settings);
      conversation.failure.value = { message, refused: mayBeAboutContent(error) };
      return;
    }
  }
  note(conversation, `Paused after ${MAX_ROUNDS} rounds of tool calls.`);
}

/** Resolves to whether the model called tools, and so has more to say. */
async function runRound(round: Round): Promise<boolean> {
  const reply = newReply();
  const answer = await stream(round, reply);
  if (!answer || reply.ending.value !== "complete") return false;
  const results = await runCalls(round, reply, answer);
  const hasCalled = reply.calls.value.length > 0;
  if (!hasCalled && !reply.text.value.trim()) {
    reply.ending.value = "empty";
  } else if (results) {
    const messages = [...answer.messages, ...results];
    reply.native = { api: round.api, revision: round.conversation.revision, messages };
  }
  return hasCalled;
}

/** For work that takes no signal. */
function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

async function prepare(context: TurnContext, settings: ModelSettings): Promise<Round> {
  const { conversation, activity, signal } = context;
  activity.value = WAITING_FOR_MODEL;
  function onRetry(retry: Retry | undefined) {
    activity.value = retry ? { label: describeRetry(retry.status), until: retry.at } : WAITING_FOR_MODEL;
  }
  const [provider] = await untilAborted(
    Promise.all([loadProvider(settings, onRetry), skillsOffered, scriptsSettled]),
    signal,
  );
  const listTools = () =>
    untilAborted(
      host.tools(provider.format, { search: conversation.searches, pinned: scriptTools() }),
      signal,
    );
  let tools = await listTools();
  // Counted only now, since that call waits for the lists that are on their way.
  if (!conversation.searches && offeredTools.value.length > MAX_LISTED_TOOLS) {
    conversation.searches = true;
    tools = await listTools();
  }
  const instructions = (await untilAborted(host.instructions(), signal)) || undefined;
  const prefix = JSON.stringify([settings.name, tools, instructions]);
  if (prefix !== conversation.prefix) conversation.revision++;
  conversation.prefix = prefix;
  return {
    ...context,
    provider,
    api: `${provider.format} ${originOf(settings.baseUrl)}`,
    tools: tools.length > 0 ? tools : undefined,
    instructions,
  };
}

/** Fills in `reply`, which stays in the conversation if any of it was shown. Undefined if it was stopped. */
async function stream(round: Round, reply: Reply): Promise<ModelReply | undefined> {
  const { conversation, activity, tools, instructions, signal } = round;
  let text = "";
  let lastBlock: unknown;
  const save = batched(() => saveConversation(conversation), SAVE_EVERY_MS);
  const draw = batched(() => {
    reply.text.value = text;
    save();
  }, DRAW_EVERY_MS);
  function onText(delta: string, block?: unknown) {
    if (!delta) return;
    text += text && block !== lastBlock ? `\n\n${delta}` : delta;
    lastBlock = block;
    activity.value = WRITING;
    draw(text.length / CHARACTERS_PER_EXTRA_MS);
  }
  function onThinking() {
    activity.value = THINKING;
  }
  append(conversation, reply);
  try {
    const options = { tools, instructions, cacheKey: conversation.id.value, signal, onText, onThinking };
    const answer = await ask(round, reply, options, () => text !== "");
    signal.throwIfAborted();
    // The page sets no stop sequence, so one is the service's own mark for the end of a turn.
    reply.ending.value = answer.ending === "stop-sequence" ? "complete" : answer.ending;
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

/** An API that says it refuses an image is asked again without the images. */
async function ask(round: Round, reply: Reply, options: ReplyOptions, hasBegun: () => boolean) {
  const { conversation, provider, api } = round;
  const { revision } = conversation;
  const earlier = conversation.entries.value.filter((entry) => entry !== reply);
  const entries = earlier.slice(conversation.firstTold);
  try {
    return await provider.reply(await historyFor(entries, provider, api, revision), options);
  } catch (error) {
    if (hasBegun() || !isAboutMedia(error) || !entries.some(sendsMedia)) throw error;
  }
  const retold = entries.map((entry) => (sendsMedia(entry) ? { ...entry, withoutMedia: true } : entry));
  const answer = await provider.reply(await historyFor(retold, provider, api, revision + 1), options);
  for (const entry of entries.filter(sendsMedia)) entry.withoutMedia = true;
  conversation.revision++;
  const message = "The model's service refused an image, so the model was given only the text.";
  conversation.entries.value = [...earlier, { kind: "note", message }, reply];
  return answer;
}

/** The results in the API's format. Undefined if the turn was stopped before every call had begun. */
async function runCalls(round: Round, reply: Reply, answer: ModelReply) {
  const { conversation, provider, api, activity, signal } = round;
  const told = conversation.entries.value.slice(conversation.firstTold);
  const history = await historyFor(told, provider, api, conversation.revision);
  const unbegun = new AbortController();
  // Calls that are cancelled one by one still get results. One that waits for its server has no card to cancel yet.
  function stop() {
    for (const call of reply.calls.value) call.state.value.cancel();
    setTimeout(() => unbegun.abort());
  }
  signal.addEventListener("abort", stop);
  activity.value = WAITING_FOR_SERVER;
  try {
    const options = { signal: unbegun.signal, conversation: history, onCall: cardKeeper(round, reply) };
    return await host.runToolCalls(provider.format, answer.turn, options);
  } catch (error) {
    if (!signal.aborted) throw error;
    return undefined;
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

/** An `onCall` that gives each call of `reply` a card, and keeps that up to date. */
function cardKeeper(context: TurnContext, { calls }: Reply) {
  const byId = new Map<string, Call>();
  return (state: CallState) => {
    const known = byId.get(state.id);
    // Progress is not worth a write.
    const isNews = state.status === "done" || !state.progress || state.taskId !== known?.state.value.taskId;
    const call: Call = known ?? { state: signal(state), sent: false, stopTurn: context.stop };
    byId.set(state.id, call);
    updateCall(call, state);
    if (!known) calls.value = [...calls.value, call];
    if (context.signal.aborted) state.cancel();
    if (isNews) saveConversation(context.conversation);
  };
}
