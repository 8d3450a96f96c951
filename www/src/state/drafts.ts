// What was typed or attached, and not sent. The text is in localStorage, whose writes are done before a reload can
// cut them off. Attachments could fill that, and are in IndexedDB.
import { computed, signal } from "@preact/signals";
import { parseExactJson, stringifyExactJson } from "mcp-wasm-client/ui";
import type { Attachment, ServerItem } from "./conversation.js";
import { resultOf, transact } from "./database.js";
import { goToMessageBox, view } from "./view.js";

const VERSION = 1;

/** A conversation that has had no message has no id here. */
const keyOf = (conversationId = "new") => `mcp-chat draft ${conversationId}`;

/** The text in the message box. */
export const draft = signal("");
/** What goes with it. */
export const attachments = signal<Attachment[]>([]);

let openKey = keyOf();

function readText(key: string): string {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "{}");
    return stored.version === VERSION ? stored.text : "";
  } catch {
    return "";
  }
}

function writeText(key: string, text: string) {
  try {
    if (text) localStorage.setItem(key, JSON.stringify({ version: VERSION, text }));
    else localStorage.removeItem(key);
  } catch {
    // Storage is full or forbidden. The text is still in the message box.
  }
}

// A database that fails is reported with the conversations.
const readAttachments = (key: string): Promise<Attachment[]> =>
  transact("readonly", async ({ conversations }) => {
    const stored = Object(parseExactJson((await resultOf(conversations.get(key))) ?? "{}"));
    return stored.version === VERSION ? stored.attachments : [];
  }).catch(() => []);

const writeAttachments = (key: string, attachments: Attachment[]) =>
  transact("readwrite", ({ conversations }) => {
    if (attachments.length > 0) conversations.put(stringifyExactJson({ version: VERSION, attachments }), key);
    else conversations.delete(key);
  }).catch(() => {});

/** Another tab that shows the same conversation, or a new one too, may have written over it. */
function writeAgain() {
  if (draft.value) writeText(openKey, draft.value);
  if (attachments.value.length > 0) writeAttachments(openKey, attachments.value);
}

addEventListener("pagehide", writeAgain);

/** Puts a conversation's draft in the message box. */
export async function openDraft(conversationId: string | undefined) {
  writeAgain();
  openKey = keyOf(conversationId);
  draft.value = readText(openKey);
  const none: Attachment[] = [];
  attachments.value = none;
  const stored = await readAttachments(openKey);
  if (attachments.value === none) attachments.value = stored;
}

/** Stores the text in the message box, as that of this conversation. */
export function keepDraft(conversationId: string | undefined) {
  openKey = keyOf(conversationId);
  writeText(openKey, draft.value);
}

export function setAttachments(list: Attachment[]) {
  attachments.value = list;
  writeAttachments(openKey, list);
}

/** An item that is attached again takes the place of its older copy. */
export function attach(item: ServerItem) {
  const isSame = (other: Attachment) =>
    "title" in other && other.server === item.server && other.title === item.title;
  setAttachments([...attachments.value.filter((other) => !isSame(other)), item]);
  goToMessageBox();
}

export const hasDraft = computed(() => draft.value.trim() !== "" || attachments.value.length > 0);

/** Resolves to the function that brings it back. */
export async function discardDraft(conversationId: string) {
  const key = keyOf(conversationId);
  const [text, attached] = [readText(key), await readAttachments(key)];
  writeText(key, "");
  await writeAttachments(key, []);
  return (restoredId: string) => {
    if (text) writeText(keyOf(restoredId), text);
    writeAttachments(keyOf(restoredId), attached);
  };
}

/** Adds to the message box. Only the user sends it. */
export function suggest(text: string) {
  draft.value = [draft.value, text].filter(Boolean).join("\n\n");
  view.value = "chat";
}
