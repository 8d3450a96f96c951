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

/** Goes up each time that the message box should take the focus. */
export const messageBoxRequests = signal(0);

export function goToMessageBox() {
  view.value = "chat";
  messageBoxRequests.value++;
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
