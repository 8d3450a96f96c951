import { ArrowUp, Paperclip, Square, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { appStates, send, setAppState } from "../state/chat.js";
import type { AppState } from "../state/conversation.js";
import { lacksKey, model } from "../state/model.js";
import { runningTurn } from "../state/running-turn.js";
import { offeredTools } from "../state/servers.js";
import { draft, goToMessageBox, messageBoxRequests, openDialog } from "../state/view.js";
import { count } from "../text.js";
import { Code, firstClick, set } from "./parts.js";

function submit(event: Event) {
  event.preventDefault();
  send();
}

function stop() {
  runningTurn.value?.abort();
  goToMessageBox();
}

export const AppStateView = ({ state }: { state: AppState }) => (
  <details class="app-state">
    <summary>
      <Paperclip /> State of the app from {state.server}
    </summary>
    <Code value={state.report} />
  </details>
);

export function Composer() {
  const box = useRef<HTMLTextAreaElement>(null);
  const requests = messageBoxRequests.value;
  useLayoutEffect(() => {
    // On a touch screen, a keyboard would come up over what the user wants to read.
    if (requests > 0 && !matchMedia("(pointer: coarse)").matches) box.current?.focus();
  }, [requests]);
  return (
    <div class="column">
      <form class="composer" onSubmit={submit}>
        {[...appStates.value].map(([call, state]) => (
          <div class="attached" key={call}>
            <AppStateView state={state} />
            <button
              type="button"
              class="icon-button"
              aria-label="Do not send the app's state"
              onClick={() => setAppState(call, undefined)}
            >
              <X />
            </button>
          </div>
        ))}
        <textarea
          ref={box}
          aria-label="Message"
          placeholder={model.value ? "Ask anything" : "Choose a model, then ask anything"}
          value={draft.value}
          onInput={(event) => set(draft, event.currentTarget.value)()}
          onKeyDown={(event) =>
            event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)
          }
        />
        <button
          type="button"
          class={lacksKey.value ? "tag error" : "tag accent"}
          onClick={set(openDialog, { name: "model" })}
        >
          {lacksKey.value ? "Enter the key" : (model.value?.name ?? "Choose a model")}
        </button>
        <small>{count(offeredTools.value.length, "tool")}</small>
        {runningTurn.value ? (
          <button key="stop" type="button" class="send" aria-label="Stop" onClick={firstClick(stop)}>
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
