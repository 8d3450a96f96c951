// The list of stored conversations.
import { History, Trash2 } from "lucide-preact";
import { summaries } from "../state/archive.js";
import { conversation, deleteChat, liveCopy, openChat } from "../state/chat.js";
import { firstClick } from "./parts.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function newsOf(id: string) {
  const live = liveCopy(id);
  if (live?.turn.value) return "Replying…";
  return live?.failure.value && "The reply failed.";
}

export function Conversations() {
  if (summaries.value.length === 0) {
    return (
      <div class="empty">
        <History />
        <p>Your conversations are kept here, in this browser.</p>
      </div>
    );
  }
  return (
    <section class="scroller" aria-label="History">
      <div class="column conversations">
        <div class="row">
          <h2>History</h2>
          <small>Kept in this browser</small>
        </div>
        <ul class="card">
          {summaries.value.map(({ id, title, updated }) => (
            <li key={id}>
              <button
                type="button"
                class="lines"
                aria-current={id === conversation.value.id.value}
                onClick={() => openChat(id)}
              >
                <strong>{title}</strong>
                <small>{newsOf(id) ?? WHEN.format(updated)}</small>
              </button>
              <button
                type="button"
                class="icon-button"
                aria-label={`Delete: ${title}`}
                onClick={firstClick(() => deleteChat(id))}
              >
                <Trash2 />
              </button>
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}
