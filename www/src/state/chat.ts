// The open conversation, and what the user can do with it.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { deleteConversation, isOutdated, listConversations, saveConversation } from "./archive.js";
import type { Call } from "./calls.js";
import { catchUp } from "./catching-up.js";
import {
  type AppState,
  append,
  attachmentsOf,
  type Conversation,
  callsIn,
  isBusy,
  lastSaid,
  newConversation,
  remove,
  userMessage,
} from "./conversation.js";
import {
  attachments,
  discardDraft,
  draft,
  hasDraft,
  keepDraft,
  openDraft,
  setAttachments,
  suggest,
} from "./drafts.js";
import { readyModel } from "./model.js";
import { conversationBeforeReload, rememberConversation } from "./navigation.js";
import { shrink, unshrink } from "./shrinking.js";
import { converse, startTurn } from "./turn.js";
import { goToMessageBox, offerUndo, openDialog } from "./view.js";

export const conversation = signal(newConversation());
/** What the apps in this conversation want the model to know. It is shown, and goes with the next message. */
export const appStates = signal<ReadonlyMap<Call, AppState>>(new Map());

/** Those that were left in the middle of a turn, which goes on, or with its failure. */
const left = signal<Conversation[]>([]);

/** This tab's own copy of a conversation, if it has one. */
export const liveCopy = (id: string) =>
  [conversation.value, ...left.value].find((candidate) => candidate.id.value === id);

/** Undefined until the conversation has had a message. */
const storedId = computed(() => (conversation.value.isNew.value ? undefined : conversation.value.id.value));

/** Opens what this tab had open before it was reloaded. */
export async function startChat() {
  const id = conversationBeforeReload;
  const [stored] = await Promise.all([id && load(id), listConversations()]);
  show(stored || newConversation());
  effect(() => rememberConversation(storedId.value));
  effect(() => keepDraft(storedId.value));
  effect(() => {
    const current = conversation.value;
    if (!current.turn.value && isOutdated(current)) untracked(() => catchUp(current));
  });
}

async function load(id: string): Promise<Conversation | undefined> {
  const stored = { ...newConversation(), id: signal(id) };
  return (await catchUp(stored, { resumesTasks: true })) ? stored : undefined;
}

function show(next: Conversation) {
  const others = [...left.value, conversation.value].filter((other) => other !== next);
  batch(() => {
    left.value = others.filter(({ turn, failure }) => turn.value || failure.value);
    conversation.value = next;
    openDraft(storedId.value);
    appStates.value = new Map();
  });
}

export function newChat() {
  show(newConversation());
  goToMessageBox();
}

export async function openChat(id: string) {
  const next = liveCopy(id) ?? (await load(id));
  if (!next) return;
  if (next !== conversation.value) show(next);
  goToMessageBox();
}

export async function deleteChat(id: string) {
  const live = liveCopy(id);
  const turn = live?.turn.value;
  turn?.stop();
  await turn?.ended;
  if (live === conversation.value) show(newConversation());
  left.value = left.value.filter((other) => other !== live);
  const restore = await deleteConversation(id);
  if (!restore) return;
  const restoreDraft = await discardDraft(id);
  offerUndo("The conversation was deleted.", async () => {
    const restoredId = await restore();
    if (restoredId) restoreDraft(restoredId);
  });
}

export function setAppState(call: Call, state: AppState | undefined) {
  // An app reports once more as it closes, which may be after another conversation has opened.
  if (!callsIn(conversation.value).includes(call)) return;
  const states = new Map(appStates.value);
  if (state) states.set(call, state);
  else states.delete(call);
  appStates.value = states;
}

/** Sends what is in the message box. */
export function send() {
  if (!hasDraft.value) return;
  ask((current) => {
    append(current, userMessage(draft.value.trim(), [...attachments.value, ...appStates.value.values()]));
    draft.value = "";
    setAttachments([]);
    appStates.value = new Map();
    current.isNew.value = false;
  });
}

export const askAgain = () => ask(() => {});

export const askWithLess = () => ask(shrink);

/** Undoes all that made the model's history smaller. */
export function tellAll() {
  unshrink(conversation.value);
  saveConversation(conversation.value);
  goToMessageBox();
}

/** Moves a message that got no answer back to the message box. */
export function takeBack() {
  const current = conversation.value;
  const last = lastSaid(current);
  if (last?.kind !== "user" || isBusy(current)) return;
  current.failure.value = undefined;
  remove(current, last);
  suggest(last.text);
  setAttachments([...attachmentsOf(last), ...attachments.value]);
  goToMessageBox();
  saveConversation(current);
}

function ask(prepare: (current: Conversation) => void) {
  const current = conversation.value;
  if (isBusy(current)) return;
  if (!readyModel.value) {
    openDialog.value = { name: "model" };
    return;
  }
  goToMessageBox();
  prepare(current);
  startTurn(current, converse);
}
