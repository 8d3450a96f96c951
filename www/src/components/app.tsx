import { Activity, Compass, History, MessageCircle, Server, SquarePen, X } from "lucide-preact";
import { archiveProblem } from "../state/archive.js";
import { conversation, newChat } from "../state/chat.js";
import { resetSettings, storageProblem } from "../state/settings.js";
import { dismissUndo, openDialog, undoOffers, view } from "../state/view.js";
import { AddServer } from "./add-server.js";
import { Chat } from "./chat.js";
import { Conversations } from "./conversations.js";
import { EditServer } from "./edit-server.js";
import { Explorer } from "./explorer.js";
import { Messages } from "./messages.js";
import { ModelDialog } from "./model-dialog.js";
import { Problem, set } from "./parts.js";
import { Sidebar } from "./sidebar.js";

const VIEWS = [
  ["chat", "Chat", MessageCircle],
  ["history", "History", History],
  ["explore", "Explore", Compass],
  ["messages", "Messages", Activity],
  ["servers", "Servers", Server],
] as const;

export function App() {
  const shown = view.value;
  const dialog = openDialog.value;
  const hasChat = conversation.value.entries.value.length > 0;
  return (
    <div class="shell" data-view={shown}>
      <header class="brand">
        <img src="icon.svg" alt="" width="28" height="28" />
        <h1>MCP Chat</h1>
      </header>
      <Sidebar />
      <nav class="tabs" aria-label="Views">
        {VIEWS.map(([name, label, Icon]) => (
          <button
            key={name}
            type="button"
            class={`tab-${name}`}
            aria-current={shown === name && "page"}
            onClick={set(view, name)}
          >
            <Icon /> {label}
          </button>
        ))}
      </nav>
      <main>
        {storageProblem.value && (
          <Problem>
            {storageProblem.value}
            <button type="button" class="button" onClick={resetSettings}>
              Delete them and start afresh
            </button>
          </Problem>
        )}
        {archiveProblem.value && <Problem>{archiveProblem.value}</Problem>}
        {(shown === "chat" || shown === "history") && hasChat && (
          <button type="button" class="button quiet new-chat" onClick={newChat}>
            <SquarePen /> New chat
          </button>
        )}
        {/* These two stay mounted, so that their apps and half-filled forms do. */}
        <Chat hidden={shown !== "chat"} />
        <Explorer hidden={shown !== "explore"} />
        {shown === "history" && <Conversations />}
        {shown === "messages" && <Messages />}
      </main>
      <UndoOffers />
      {dialog?.name === "add-server" && <AddServer />}
      {dialog?.name === "edit-server" && <EditServer name={dialog.server} />}
      {dialog?.name === "model" && <ModelDialog />}
    </div>
  );
}

function UndoOffers() {
  return (
    <div class="toasts" aria-live="polite">
      {undoOffers.value.map((offer) => (
        <div class="card" key={offer}>
          <span>{offer.message}</span>
          <button type="button" class="button" onClick={() => dismissUndo(offer) && offer.undo()}>
            Undo
          </button>
          <button type="button" class="icon-button" aria-label="Dismiss" onClick={() => dismissUndo(offer)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
