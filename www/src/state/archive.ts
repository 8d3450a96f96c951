// The conversations that this browser keeps, shared by its tabs.
import { batch, signal } from "@preact/signals";
import { messageOf } from "../text.js";
import { type Conversation, randomId } from "./conversation.js";
import { deserializeInto, serialize } from "./conversation-format.js";
import { resultOf, transact } from "./database.js";

const MAX_TITLE_LENGTH = 120;

export interface Summary {
  id: string;
  title: string;
  /** Milliseconds since 1970. */
  updated: number;
  /** The page load that wrote it. */
  writer: string;
}

/** Newest first. */
export const summaries = signal<Summary[]>([]);
export const archiveProblem = signal("");

const THIS_PAGE = randomId();
const otherTabs = new BroadcastChannel("mcp-chat conversations");
otherTabs.onmessage = listConversations;

function report(error: unknown): undefined {
  archiveProblem.value = `Conversations cannot be read or saved. ${messageOf(error)}`;
}

export async function listConversations() {
  const all = await transact("readonly", (stores) => resultOf(stores.summaries.getAll())).catch(report);
  if (all) summaries.value = all.sort((a, b) => b.updated - a.updated);
}

function announce() {
  archiveProblem.value = "";
  otherTabs.postMessage("changed");
  return listConversations();
}

/** Makes `conversation` what is stored under its id. Resolves to whether there was anything. */
export const loadConversation = (conversation: Conversation) =>
  transact("readonly", async (stores) => {
    const id = conversation.id.value;
    const summary: Summary | undefined = await resultOf(stores.summaries.get(id));
    const text = await resultOf(stores.conversations.get(id));
    if (!summary || conversation.turn.value) return false;
    batch(() => {
      deserializeInto(conversation, text);
      conversation.basedOn = summary.updated;
      conversation.isNew.value = false;
      conversation.failure.value = undefined;
    });
    return true;
  }).catch(report);

/** Whether another tab has gone on with the conversation. */
const hasGoneOn = (stored: Summary, { basedOn }: Conversation) =>
  stored.writer !== THIS_PAGE && stored.updated !== basedOn;

export const isOutdated = (conversation: Conversation) =>
  summaries.value.some((stored) => stored.id === conversation.id.value && hasGoneOn(stored, conversation));

/** Those whose save has not begun yet, and will take in any change made until it does. */
const waiting = new WeakSet<Conversation>();

export async function saveConversation(conversation: Conversation) {
  if (waiting.has(conversation)) return;
  waiting.add(conversation);
  await transact("readwrite", async (stores) => {
    const stored: Summary | undefined = await resultOf(stores.summaries.get(conversation.id.value));
    waiting.delete(conversation);
    // Both versions are kept.
    if (stored && hasGoneOn(stored, conversation)) conversation.id.value = randomId();
    const id = conversation.id.value;
    const first = conversation.entries.value.find((entry) => entry.kind === "user");
    const title = (first?.text || first?.items?.[0]?.title || stored?.title || "").slice(0, MAX_TITLE_LENGTH);
    stores.summaries.put({ id, title, updated: Date.now(), writer: THIS_PAGE } satisfies Summary, id);
    stores.conversations.put(serialize(conversation), id);
  }).then(announce, (error) => {
    waiting.delete(conversation);
    report(error);
  });
}

/** Resolves to the function that brings it back. */
export const deleteConversation = (id: string) =>
  transact("readwrite", async (stores) => {
    const summary = await resultOf(stores.summaries.get(id));
    const text = await resultOf(stores.conversations.get(id));
    stores.summaries.delete(id);
    stores.conversations.delete(id);
    return summary && (() => putBack(summary, text));
  }).then((restore) => announce().then(() => restore), report);

/** Resolves to its id, which is a new one if another tab has gone on with the conversation since. */
const putBack = (summary: Summary, text: string) =>
  transact("readwrite", async (stores) => {
    const id = (await resultOf(stores.summaries.get(summary.id))) ? randomId() : summary.id;
    stores.summaries.put({ ...summary, id }, id);
    stores.conversations.put(text, id);
    return id;
  }).then((id) => announce().then(() => id), report);
