// The open conversation, and what the user can do with it.
import { batch, computed, effect, signal } from "@preact/signals";
import {
  deleteConversation,
  isOutdated,
  listConversations,
  loadConversation,
  saveConversation,
} from "./archive.js";
import type { Call } from "./calls.js";
import {
  type AppState,
  append,
  type Conversation,
  lastSaid,
  newConversation,
  remove,
  repliesIn,
} from "./conversation.js";
import { readDraft, writeDraft } from "./drafts.js";
import { readyModel } from "./model.js";
import { runningTurn } from "./running-turn.js";
import { shrink } from "./shrinking.js";
import { type Failure, runTurn } from "./turn.js";
import { draft, editInChat, goToMessageBox, offerUndo, openDialog } from "./view.js";

export const conversation = signal(newConversation());
/** Why the last turn ended early. */
export const failure = signal<Failure | undefined>();
/** What the apps in this conversation want the model to know. It is shown, and goes with the next message. */
export const appStates = signal<ReadonlyMap<Call, AppState>>(new Map());

/** Undefined until the conversation has a message. */
const storedId = computed(() => {
  const { id, entries } = conversation.value;
  return entries.value.length > 0 ? id.value : undefined;
});

let turnEnded = Promise.resolve();

/** Opens what this tab had open before it was reloaded. */
export async function startChat() {
  const id = history.state?.conversation;
  const [stored] = await Promise.all([id && loadConversation(id), listConversations()]);
  show(stored || newConversation());
  effect(() => history.replaceState({ conversation: storedId.value }, ""));
  effect(() => writeDraft(storedId.value, draft.value));
  addEventListener("pagehide", keepDraft);
}

/** Another tab that shows the same conversation, or a new one too, may have written over it. */
function keepDraft() {
  if (draft.value) writeDraft(storedId.value, draft.value);
}

function show(next: Conversation) {
  keepDraft();
  batch(() => {
    conversation.value = next;
    draft.value = readDraft(storedId.value);
    failure.value = undefined;
    appStates.value = new Map();
  });
}

async function stopTurn() {
  runningTurn.value?.abort();
  await turnEnded;
}

export async function newChat() {
  await stopTurn();
  show(newConversation());
  goToMessageBox();
}

export async function openChat(id: string) {
  if (id !== storedId.value || isOutdated(conversation.value)) {
    await stopTurn();
    const stored = await loadConversation(id);
    if (!stored) return;
    show(stored);
  }
  goToMessageBox();
}

export async function deleteChat(id: string) {
  if (id === storedId.value) {
    await stopTurn();
    show(newConversation());
  }
  const unsent = readDraft(id);
  const restore = await deleteConversation(id);
  if (!restore) return;
  writeDraft(id, "");
  offerUndo("The conversation was deleted.", () => {
    writeDraft(id, unsent);
    restore();
  });
}

export function setAppState(call: Call, state: AppState | undefined) {
  // An app reports once more as it closes, which may be after another conversation has opened.
  if (!repliesIn(conversation.value).some(({ calls }) => calls.value.includes(call))) return;
  const states = new Map(appStates.value);
  if (state) states.set(call, state);
  else states.delete(call);
  appStates.value = states;
}

/** Sends what is in the message box. */
export function send() {
  const text = draft.value.trim();
  if (!text) return;
  startTurn((current) => {
    draft.value = "";
    append(current, { kind: "user", text, appStates: [...appStates.value.values()] });
    appStates.value = new Map();
  });
}

export const askAgain = () => startTurn(() => {});

export const askWithLess = () => startTurn(shrink);

/** Moves a message that got no answer back to the message box. */
export function takeBack() {
  const current = conversation.value;
  const last = lastSaid(current);
  if (last?.kind !== "user" || runningTurn.value) return;
  failure.value = undefined;
  remove(current, last);
  editInChat(last.text);
  if (current.entries.value.length > 0) saveConversation(current);
  else deleteConversation(current.id.value);
}

function startTurn(prepare: (current: Conversation) => void) {
  if (runningTurn.value) return;
  if (!readyModel.value) {
    openDialog.value = { name: "model" };
    return;
  }
  const current = conversation.value;
  const controller = new AbortController();
  runningTurn.value = controller;
  failure.value = undefined;
  goToMessageBox();
  prepare(current);
  saveConversation(current);
  turnEnded = runTurn(current, controller.signal)
    .then((reason) => {
      failure.value = reason;
      return saveConversation(current);
    })
    .finally(() => {
      runningTurn.value = undefined;
    });
}
