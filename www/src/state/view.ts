// What is on screen.
import { signal } from "@preact/signals";

/** On a wide screen the servers are always shown, beside the others. */
export const view = signal<"chat" | "explore" | "messages" | "servers">("chat");

// The width at which the styles change layout.
matchMedia("(max-width: 48rem)").addEventListener("change", () => {
  if (view.value === "servers") view.value = "chat";
});

export const openDialog = signal<"add-server" | "model" | undefined>();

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
