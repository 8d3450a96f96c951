// What is on screen.
import { signal } from "@preact/signals";

/** On a wide screen the servers are always shown, beside the others. */
export const view = signal<"chat" | "history" | "explore" | "messages" | "servers">("chat");

// The width at which the styles change layout.
matchMedia("(max-width: 48rem)").addEventListener("change", () => {
  if (view.value === "servers") view.value = "chat";
});

export const openDialog = signal<
  { name: "add-server" | "model" } | { name: "edit-server"; server: string } | undefined
>();

export type Kind = "tools" | "resources" | "prompts";

/** What the explorer lists, and which item it has open. */
export const exploring = signal<{ kind: Kind; server?: string; id?: string }>({ kind: "tools" });

/** The text in the message box. */
export const draft = signal("");

/** Adds to the message box. Only the user sends it. */
export function suggest(text: string) {
  draft.value = draft.value ? `${draft.value}\n\n${text}` : text;
  view.value = "chat";
}

/** Goes up each time that the message box should take the focus. */
export const messageBoxRequests = signal(0);

export function goToMessageBox() {
  view.value = "chat";
  messageBoxRequests.value++;
}

/** As `suggest`, for text that the user has asked for. An app's must not come under a finger that is on Enter. */
export function editInChat(text: string) {
  suggest(text);
  goToMessageBox();
}

interface UndoOffer {
  message: string;
  undo(): void;
}

const MAX_UNDO_OFFERS = 3;

/** Each stays until it is taken or dismissed, or newer ones push it out. */
export const undoOffers = signal<UndoOffer[]>([]);

export function offerUndo(message: string, undo: () => void) {
  undoOffers.value = [...undoOffers.value, { message, undo }].slice(-MAX_UNDO_OFFERS);
}

/** Returns whether it was still on offer. */
export function dismissUndo(offer: UndoOffer): boolean {
  const offered = undoOffers.value.includes(offer);
  undoOffers.value = undoOffers.value.filter((other) => other !== offer);
  return offered;
}
