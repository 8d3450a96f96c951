import { batch } from "@preact/signals";
import { ArrowUp, Paperclip, Square, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { appStates, conversation, send, setAppState } from "../state/chat.js";
import type { Attachment } from "../state/conversation.js";
import { attachments, draft, hasDraft, setAttachments } from "../state/drafts.js";
import { lacksKey, model } from "../state/model.js";
import { offeredTools } from "../state/servers.js";
import { exploring, goToMessageBox, messageBoxRequests, openDialog, view } from "../state/view.js";
import { count } from "../text.js";
import { AttachmentView, nameOf } from "./attachment.js";
import { boundTo, firstClick, set } from "./parts.js";

/** Its keyboard has no Shift+Enter, and comes up over what the user wants to read. */
const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;

const sendsMessage = ({ key, shiftKey, ctrlKey, metaKey, isComposing }: KeyboardEvent) =>
  key === "Enter" && !shiftKey && !isComposing && (ctrlKey || metaKey || !isTouchScreen());

function submit(event: Event) {
  event.preventDefault();
  send();
}

function stop() {
  conversation.value.turn.value?.stop();
  goToMessageBox();
}

const Attached = ({ attachment, onRemove }: { attachment: Attachment; onRemove(): void }) => (
  <div class="attached">
    <AttachmentView attachment={attachment} />
    <button
      type="button"
      class="icon-button"
      aria-label={`Do not send: ${nameOf(attachment)}`}
      onClick={onRemove}
    >
      <X />
    </button>
  </div>
);

function chooseAttachment() {
  batch(() => {
    if (exploring.value.kind === "tools") exploring.value = { kind: "resources" };
    view.value = "explore";
  });
}

export function Composer() {
  const box = useRef<HTMLTextAreaElement>(null);
  const { turn, isBusyElsewhere } = conversation.value;
  useLayoutEffect(() => {
    if (!isTouchScreen()) box.current?.focus();
  }, [messageBoxRequests.value]);
  return (
    <div class="column">
      <form class="composer" onSubmit={submit}>
        {attachments.value.map((item, index, all) => (
          <Attached key={item} attachment={item} onRemove={() => setAttachments(all.toSpliced(index, 1))} />
        ))}
        {[...appStates.value].map(([call, state]) => (
          <Attached key={call} attachment={state} onRemove={() => setAppState(call, undefined)} />
        ))}
        <textarea
          ref={box}
          aria-label="Message"
          dir="auto"
          placeholder={model.value ? "Ask anything" : "Choose a model, then ask anything"}
          {...boundTo(draft)}
          onKeyDown={(event) => sendsMessage(event) && submit(event)}
        />
        <button
          type="button"
          class={lacksKey.value ? "tag error" : "tag accent"}
          onClick={set(openDialog, { name: "model" })}
        >
          {lacksKey.value ? "Enter the key" : (model.value?.name ?? "Choose a model")}
        </button>
        <small>{count(offeredTools.value.length, "tool")}</small>
        <button
          type="button"
          class="icon-button"
          aria-label="Attach a resource or a prompt"
          title="Attach a resource or a prompt"
          onClick={chooseAttachment}
        >
          <Paperclip />
        </button>
        {turn.value ? (
          <button key="stop" type="button" class="send" aria-label="Stop" onClick={firstClick(stop)}>
            <Square fill="currentColor" class="stop" />
          </button>
        ) : (
          <button
            key="send"
            type="submit"
            class="send"
            aria-label="Send"
            disabled={!hasDraft.value || isBusyElsewhere.value}
          >
            <ArrowUp />
          </button>
        )}
      </form>
    </div>
  );
}
