// A conversation as the JSON text that is stored.
import { signal } from "@preact/signals";
import type { CallState } from "mcp-wasm-client/host";
import { parseExactJson, stringifyExactJson } from "mcp-wasm-client/ui";
import type { Call } from "./calls.js";
import type { Conversation, Ending, Entry, Note, Reply, UserMessage } from "./conversation.js";

type StoredCall = Omit<Call, "state"> & { state: CallState };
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

function storeEntry(entry: Entry): StoredEntry {
  if (entry.kind !== "reply") return entry;
  const calls = entry.calls.value.map(({ state, sent, elapsed, failure }) => ({
    state: { ...state.value, error: undefined },
    sent,
    elapsed,
    failure,
  }));
  return { ...entry, text: entry.text.value, ending: entry.ending.value, calls };
}

export function deserialize(id: string, text: string): Conversation {
  const stored = parseExactJson(text) as Stored;
  return { ...stored, id: signal(id), entries: signal(stored.entries.map(restoreEntry)) };
}

/** Whatever was under way ended when its page did. */
function restoreEntry(entry: StoredEntry): Entry {
  if (entry.kind !== "reply") return entry;
  return {
    ...entry,
    text: signal(entry.text),
    ending: signal<Ending | undefined>(entry.ending ?? "broken"),
    calls: signal(entry.calls.map(restoreCall)),
  };
}

function restoreCall({ state, ...call }: StoredCall): Call {
  if (state.status === "done") return { ...call, state: signal(state) };
  const outcome = call.sent ? "failed" : "cancelled";
  const failure = call.sent ? "The page was closed while this ran. It may have had its effect." : undefined;
  return { ...call, failure, state: signal<CallState>({ ...state, status: "done", outcome }) };
}
