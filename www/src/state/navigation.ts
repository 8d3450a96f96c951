// The browser's history. Back and Forward move between the views, Explore's items and the dialogs.
import { batch, effect } from "@preact/signals";
import { exploring, openDialog, view } from "./view.js";

const here = () => ({ view: view.value, exploring: exploring.value, dialog: openDialog.value });

interface Entry {
  /** The conversation that a reload opens. */
  conversation?: string;
  place?: ReturnType<typeof here>;
  /** It was made for a dialog that is closed now, so the next place takes it over. */
  isSpare?: boolean;
}

let entry: Entry = { conversation: history.state?.conversation };

export const conversationBeforeReload = entry.conversation;

function replace(changes: Entry) {
  entry = { ...entry, ...changes };
  history.replaceState(entry, "");
}

export const rememberConversation = (conversation: string | undefined) => replace({ conversation });

export function followHistory() {
  replace({ place: here() });
  effect(() => {
    const [last, place] = [entry.place, here()];
    if (JSON.stringify(place) === JSON.stringify(last)) return;
    if (!last?.dialog && !entry.isSpare) history.pushState(entry, "");
    replace({ place, isSpare: last?.dialog !== undefined && last.view === place.view });
  });
  addEventListener("popstate", ({ state }: { state: Entry | null }) => {
    if (!state?.place) return;
    // A dialog is not opened again, since what was typed in it is gone.
    const place = { ...state.place, dialog: undefined };
    replace({ place, isSpare: state.isSpare || state.place.dialog !== undefined });
    batch(() => {
      view.value = place.view;
      exploring.value = place.exploring;
      openDialog.value = undefined;
    });
  });
}
