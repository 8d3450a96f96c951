import { Activity, Compass, MessageCircle, Server, SquarePen } from "lucide-preact";
import { items, newChat } from "../state/chat.js";
import { resetSettings, storageProblem } from "../state/settings.js";
import { openDialog, view } from "../state/view.js";
import { AddServer } from "./add-server.js";
import { Chat } from "./chat.js";
import { Explorer } from "./explorer.js";
import { Messages } from "./messages.js";
import { ModelDialog } from "./model-dialog.js";
import { Problem, set } from "./parts.js";
import { Sidebar } from "./sidebar.js";

const VIEWS = [
  ["chat", "Chat", MessageCircle],
  ["explore", "Explore", Compass],
  ["messages", "Messages", Activity],
  ["servers", "Servers", Server],
] as const;

export function App() {
  const shown = view.value;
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
        {shown === "chat" && items.value.length > 0 && (
          <button type="button" class="button quiet new-chat" onClick={newChat}>
            <SquarePen /> New chat
          </button>
        )}
        {/* These two stay mounted, so that their apps and half-filled forms do. */}
        <Chat hidden={shown !== "chat"} />
        <Explorer hidden={shown !== "explore"} />
        {shown === "messages" && <Messages />}
      </main>
      {openDialog.value === "add-server" && <AddServer />}
      {openDialog.value === "model" && <ModelDialog />}
    </div>
  );
}
