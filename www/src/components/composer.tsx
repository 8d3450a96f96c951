import { ArrowUp, Square } from "lucide-preact";
import { send, turn } from "../state/chat.js";
import { model } from "../state/model.js";
import { catalogue } from "../state/servers.js";
import { draft, openDialog } from "../state/view.js";
import { count } from "../text.js";
import { set } from "./parts.js";

function submit(event: Event) {
  event.preventDefault();
  const text = draft.value.trim();
  if (turn.value || !text) return;
  if (!model.value) return set(openDialog, "model")();
  draft.value = "";
  send(model.value, text);
}

export function Composer() {
  const tools = catalogue.value.filter(({ enabled, forModel }) => enabled && forModel);
  return (
    <div class="column">
      <form class="composer" onSubmit={submit}>
        <textarea
          aria-label="Message"
          placeholder={model.value ? "Ask anything" : "Choose a model, then ask anything"}
          value={draft.value}
          onInput={(event) => set(draft, event.currentTarget.value)()}
          onKeyDown={(event) =>
            event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)
          }
        />
        <button type="button" class="tag accent" onClick={set(openDialog, "model")}>
          {model.value?.name ?? "Choose a model"}
        </button>
        <small>{count(tools.length, "tool")}</small>
        {turn.value ? (
          <button
            key="stop"
            type="button"
            class="send"
            aria-label="Stop"
            onClick={(event) => event.detail < 2 && turn.value?.abort()}
          >
            <Square fill="currentColor" class="stop" />
          </button>
        ) : (
          <button key="send" type="submit" class="send" aria-label="Send" disabled={!draft.value.trim()}>
            <ArrowUp />
          </button>
        )}
      </form>
    </div>
  );
}
