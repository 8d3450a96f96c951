import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { isDone, madeBy } from "../state/calls.js";
import * as chat from "../state/chat.js";
import {
  type Activity,
  attachmentsOf,
  callsIn,
  type Ending,
  type Entry,
  isBusy,
  isUnanswered,
  lastSaid,
  type Reply,
  type UserMessage,
} from "../state/conversation.js";
import { canShrink, isShrunk } from "../state/shrinking.js";
import { AttachmentView } from "./attachment.js";
import { CallCard } from "./call-card.js";
import { Composer } from "./composer.js";
import { Markdown } from "./markdown.js";
import { Contained, firstClick, Problem, set } from "./parts.js";
import { Welcome } from "./welcome.js";

const ENDINGS: Record<Exclude<Ending, "complete">, string> = {
  length: "The reply was cut off at the model's token limit.",
  filtered: "The reply was stopped by the service's content filter.",
  broken: "The reply broke off before its end.",
  stopped: "Stopped.",
  empty: "The model gave no reply.",
};

/** A longer conversation opens with its end alone, since each entry on the page slows its paint and every key. */
const ENTRIES_AT_FIRST = 100;

const ELSEWHERE = { label: "This conversation is going on in another tab." };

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
  const conversation = chat.conversation.value;
  const turn = conversation.turn.value;
  const firstShown = useSignal(Math.max(0, conversation.entries.value.length - ENTRIES_AT_FIRST));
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
        {firstShown.value > 0 && (
          <div class="row">{action("Show it from the start", set(firstShown, 0))}</div>
        )}
        {conversation.entries.value.slice(firstShown.value).map((entry) => (
          <Contained key={entry}>
            <EntryView entry={entry} />
          </Contained>
        ))}
        {turn && callsIn(conversation).every(isDone) && <ActivityView activity={turn.activity.value} />}
        {conversation.isBusyElsewhere.value && <ActivityView activity={ELSEWHERE} />}
        {!isBusy(conversation) && <WaysOn />}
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
    {attachmentsOf(message).map((attachment) => (
      <AttachmentView key={attachment} attachment={attachment} />
    ))}
    {message.text && <div class="bubble">{message.text}</div>}
  </>
);

function ReplyView({ reply }: { reply: Reply }) {
  const text = reply.text.value;
  const ending = reply.ending.value;
  return (
    <>
      {text.trim() && <Markdown text={text} />}
      {ending && ending !== "complete" && <p class="note">{ENDINGS[ending]}</p>}
      {madeBy(reply.calls.value).map((call) => (
        <Contained key={call}>
          <CallCard
            call={call}
            made={madeBy(reply.calls.value, call)}
            onAppState={(state) => chat.setAppState(call, state)}
          />
        </Contained>
      ))}
    </>
  );
}

function ActivityView({ activity: { label, until } }: { activity: Activity }) {
  return (
    <p class="activity">
      <span class="thinking" />
      <span>
        <span role="status">{label}</span> {until && <Countdown key={until} until={until} />}
      </span>
    </p>
  );
}

function Countdown({ until }: { until: number }) {
  const now = useSignal(Date.now());
  useEffect(() => {
    const timer = setInterval(() => set(now, Date.now())(), 1000);
    return () => clearInterval(timer);
  }, []);
  return <span role="timer">Trying again in {Math.max(1, Math.ceil((until - now.value) / 1000))} s.</span>;
}

const action = (label: string, run: () => void) => (
  <button key={label} type="button" class="button" onClick={firstClick(run)}>
    {label}
  </button>
);

/** What the user can do when the model has not had the last word, or was not told everything. */
function WaysOn() {
  const conversation = chat.conversation.value;
  const failure = conversation.failure.value;
  const ways = [
    isUnanswered(conversation) && action(failure ? "Try again" : "Continue", chat.askAgain),
    failure?.refused && canShrink(conversation) && action("Try with less history", chat.askWithLess),
    failure && lastSaid(conversation)?.kind === "user" && action("Edit the message", chat.takeBack),
    isShrunk(conversation) && action("Give the model everything again", chat.tellAll),
  ].filter(Boolean);
  if (!failure) return ways.length > 0 ? <div class="row">{ways}</div> : null;
  return (
    <Problem>
      {failure.message}
      <span class="row">{ways}</span>
    </Problem>
  );
}
