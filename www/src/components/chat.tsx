import { useLayoutEffect, useRef } from "preact/hooks";
import * as chat from "../state/chat.js";
import {
  type Ending,
  type Entry,
  isUnanswered,
  lastSaid,
  type Reply,
  type UserMessage,
} from "../state/conversation.js";
import { runningTurn } from "../state/running-turn.js";
import { canShrink } from "../state/shrinking.js";
import { CallCard } from "./call-card.js";
import { AppStateView, Composer } from "./composer.js";
import { Markdown } from "./markdown.js";
import { Contained, firstClick, Problem } from "./parts.js";
import { Welcome } from "./welcome.js";

const ENDINGS: Record<Exclude<Ending, "complete">, string> = {
  length: "The reply was cut off at the model's token limit.",
  filtered: "The reply was stopped by the service's content filter.",
  broken: "The reply broke off before its end.",
  stopped: "Stopped.",
  empty: "The model gave no reply.",
};

export function Chat({ hidden }: { hidden: boolean }) {
  const conversation = chat.conversation.value;
  return (
    <section class="chat" aria-label="Chat" hidden={hidden}>
      {conversation.entries.value.length > 0 ? <Transcript key={conversation} /> : <Welcome />}
      <Composer />
    </section>
  );
}

function Transcript() {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const turn = runningTurn.value;
  // Follows new output, unless the user has scrolled up to read.
  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    let lastTop = 0;
    element.addEventListener("scroll", () => {
      const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 8;
      following.current = atEnd || (following.current && element.scrollTop >= lastTop);
      lastTop = element.scrollTop;
    });
    const observer = new ResizeObserver(() => following.current && element.scrollTo(0, element.scrollHeight));
    observer.observe(element);
    observer.observe(element.firstElementChild as Element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (turn) following.current = true;
  }, [turn]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div class="scroller" ref={scroller} tabIndex={0}>
      <div class="column transcript" role="log" aria-label="Conversation" aria-busy={Boolean(turn)}>
        {chat.conversation.value.entries.value.map((entry) => (
          <Contained key={entry}>
            <EntryView entry={entry} />
          </Contained>
        ))}
        {!turn && <WaysOn />}
      </div>
    </div>
  );
}

function EntryView({ entry }: { entry: Entry }) {
  switch (entry.kind) {
    case "user":
      return <UserMessageView message={entry} />;
    case "reply":
      return <ReplyView reply={entry} />;
    case "note":
      return <p class="note">{entry.message}</p>;
  }
}

const UserMessageView = ({ message }: { message: UserMessage }) => (
  <>
    {message.appStates.map((state, index) => (
      <AppStateView key={index} state={state} />
    ))}
    <div class="bubble">{message.text}</div>
  </>
);

function ReplyView({ reply }: { reply: Reply }) {
  const text = reply.text.value;
  const ending = reply.ending.value;
  return (
    <>
      {text.trim() && <Markdown text={text} />}
      {!text.trim() && !ending && <div class="thinking" role="img" aria-label="Waiting for the model" />}
      {ending && ending !== "complete" && <p class="note">{ENDINGS[ending]}</p>}
      {reply.calls.value.map((call) => (
        <Contained key={call}>
          <CallCard call={call} onAppState={(state) => chat.setAppState(call, state)} />
        </Contained>
      ))}
    </>
  );
}

/** What the user can do when the model has not had the last word. */
function WaysOn() {
  const conversation = chat.conversation.value;
  const failure = chat.failure.value;
  const action = (label: string, run: () => void) => (
    <button type="button" class="button" onClick={firstClick(run)}>
      {label}
    </button>
  );
  if (!failure) {
    return isUnanswered(conversation) ? <div class="row">{action("Continue", chat.askAgain)}</div> : null;
  }
  return (
    <Problem>
      {failure.message}
      <span class="row">
        {isUnanswered(conversation) && action("Try again", chat.askAgain)}
        {failure.refused && canShrink(conversation) && action("Try with less history", chat.askWithLess)}
        {lastSaid(conversation)?.kind === "user" && action("Edit the message", chat.takeBack)}
      </span>
    </Problem>
  );
}
