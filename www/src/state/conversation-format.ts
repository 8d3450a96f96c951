// A conversation as the JSON text that is stored.
import { signal } from "@preact/signals";
import { parseExactJson, stringifyExactJson } from "mcp-wasm-client/ui";
import type { Call, CardState } from "./calls.js";
import type { Conversation, Ending, Entry, Note, Reply, UserMessage } from "./conversation.js";

type StoredCall = Omit<Call, "state"> & { state: CardState };
type StoredReply = Omit<Reply, "text" | "ending" | "calls"> & {
  text: string;
  ending?: Ending;
  calls: StoredCall[];
};
type StoredEntry = UserMessage | Note | StoredReply;
type Stored = Pick<Conversation, "prefix" | "revision" | "searches" | "firstTold"> & {
  entries: StoredEntry[];
};

export function serialize({ entries, prefix, revision, searches, firstTold }: Conversation): string {
  const stored: Stored = { prefix, revision, searches, firstTold, entries: entries.value.map(storeEntry) };
  return stringifyExactJson(stored);
}

/** A script may read far more than a conversation should hold. */
const storeState = (state: CardState): CardState => ({
  ...state,
  error: undefined,
  result: state.parent && state.outcome === "ok" ? undefined : state.result,
});

function storeEntry(entry: Entry): StoredEntry {
  if (entry.kind !== "reply") return entry;
  const calls = entry.calls.value.map(({ state, sent, elapsed, failure, declined }) => ({
    state: storeState(state.value),
    sent,
    elapsed,
    failure,
    declined,
  }));
  return { ...entry, text: entry.text.value, ending: entry.ending.value, calls };
}

/** Makes `conversation` what `text` says. An entry that is the same stays as it is, and so do its apps. */
export function deserializeInto(conversation: Conversation, text: string) {
  const { entries, prefix, revision, searches, firstTold } = parseExactJson(text) as Stored;
  const shown = conversation.entries.value;
  Object.assign(conversation, { prefix, revision, searches, firstTold });
  conversation.entries.value = entries.map((entry, index) => {
    const old = shown[index];
    const isSame = old && stringifyExactJson(storeEntry(old)) === stringifyExactJson(entry);
    return isSame ? old : restoreEntry(entry);
  });
}

function restoreEntry(entry: StoredEntry): Entry {
  if (entry.kind !== "reply") return entry;
  return {
    ...entry,
    text: signal(entry.text),
    ending: signal(entry.ending),
    calls: signal(entry.calls.map((call) => ({ ...call, state: signal(call.state) }))),
  };
}
