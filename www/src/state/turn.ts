// One turn of a conversation: ask the model, run the tools that it calls, and ask again.
import { batched } from "../batched.js";
import { describeFailure, mayBeAboutContent, mayBeAboutImages } from "../models/failures.js";
import { loadProvider, type ModelSettings, originOf } from "../models/providers.js";
import type { ModelReply, Provider, ReplyOptions } from "../models/types.js";
import { saveConversation } from "./archive.js";
import { trackCalls } from "./calls.js";
import { append, type Conversation, newReply, type Reply, remove } from "./conversation.js";
import { historyFor, sendsMedia } from "./history.js";
import { readyModel } from "./model.js";
import { host, offeredTools, skillsOffered } from "./servers.js";

/** A model that keeps calling tools is stopped here, since each round costs money. */
const MAX_ROUNDS = 25;
/** With more than this, the model gets a search in place of the list. */
const MAX_LISTED_TOOLS = 40;
const DRAW_EVERY_MS = 50;
/** A browser lays out a growing table or paragraph whole. Drawing a longer reply less often bounds its share of time. */
const CHARACTERS_PER_EXTRA_MS = 500;
const SAVE_EVERY_MS = 1000;

interface Round {
  conversation: Conversation;
  provider: Provider;
  /** The format and the service, which together decide whose messages can be sent back as they came. */
  api: string;
  tools: unknown[];
  signal: AbortSignal;
}

/** Why a turn ended early. `refused` means that sending less may help. */
export interface Failure {
  message: string;
  refused: boolean;
}

/** Each round asks the model that is chosen by then, as the page shows it. */
export async function runTurn(conversation: Conversation, signal: AbortSignal): Promise<Failure | undefined> {
  const note = (message: string) => void append(conversation, { kind: "note", message });
  for (let count = 0; count < MAX_ROUNDS; count++) {
    const settings = readyModel.value;
    if (!settings) return note("Paused until you choose a model.");
    try {
      const hasCalled = await runRound(await prepare(conversation, settings, signal));
      if (!hasCalled) return undefined;
    } catch (error) {
      if (!signal.aborted)
        return { message: describeFailure(error, settings), refused: mayBeAboutContent(error) };
    }
    if (signal.aborted) return note("Stopped.");
  }
  return note(`Paused after ${MAX_ROUNDS} rounds of tool calls.`);
}

/** Resolves to whether the model called tools, and so has more to say. */
async function runRound(round: Round): Promise<boolean> {
  const reply = newReply();
  const answer = await stream(round, reply);
  if (answer?.ending !== "complete") return false;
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

async function prepare(
  conversation: Conversation,
  settings: ModelSettings,
  signal: AbortSignal,
): Promise<Round> {
  const [provider] = await untilAborted(Promise.all([loadProvider(settings), skillsOffered]), signal);
  const listTools = () =>
    untilAborted(host.tools(provider.format, { search: conversation.searches }), signal);
  let tools = await listTools();
  // Counted only now, since that call waits for the lists that are on their way.
  if (!conversation.searches && offeredTools.value.length > MAX_LISTED_TOOLS) {
    conversation.searches = true;
    tools = await listTools();
  }
  const prefix = JSON.stringify([settings.name, tools]);
  if (prefix !== conversation.prefix) conversation.revision++;
  conversation.prefix = prefix;
  return { conversation, provider, api: `${provider.format} ${originOf(settings.baseUrl)}`, tools, signal };
}

/** Fills in `reply`, which stays in the conversation if any of it was shown. Undefined if it was stopped. */
async function stream(round: Round, reply: Reply): Promise<ModelReply | undefined> {
  const { conversation, tools, signal } = round;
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
    const answer = await ask(round, reply, { tools, cacheKey: conversation.id.value, signal, onText });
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
async function ask({ conversation, provider, api }: Round, reply: Reply, options: ReplyOptions) {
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
async function runCalls({ conversation, provider, api, signal }: Round, reply: Reply, answer: ModelReply) {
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
