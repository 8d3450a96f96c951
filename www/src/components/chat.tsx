import { useLayoutEffect, useRef } from "preact/hooks";
import { type Item, items, send, turn } from "../state/chat.js";
import { model } from "../state/model.js";
import { CallCard } from "./call-card.js";
import { Composer } from "./composer.js";
import { Markdown } from "./markdown.js";
import { Contained, Problem } from "./parts.js";
import { Welcome } from "./welcome.js";

export function Chat({ hidden }: { hidden: boolean }) {
  return (
    <section class="chat" aria-label="Chat" hidden={hidden}>
      {items.value.length > 0 ? <Transcript /> : <Welcome />}
      <Composer />
    </section>
  );
}

function Transcript() {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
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
    observer.observe(element.firstElementChild as Element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (turn.value) following.current = true;
  }, [turn.value]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div class="scroller" ref={scroller} tabIndex={0}>
      <div class="column transcript" role="log" aria-label="Conversation" aria-busy={Boolean(turn.value)}>
        {items.value.map((item, index) => (
          <Contained key={index}>
            <Entry item={item} last={index === items.value.length - 1} />
          </Contained>
        ))}
      </div>
    </div>
  );
}

function Entry({ item, last }: { item: Item; last: boolean }) {
  switch (item.kind) {
    case "user":
      return <div class="bubble">{item.text.value}</div>;
    case "assistant":
      if (item.text.value.trim()) return <Markdown text={item.text.value} />;
      return last && turn.value ? (
        <div class="thinking" role="img" aria-label="Waiting for the model" />
      ) : null;
    case "call":
      return <CallCard call={item.call} />;
    case "note":
      return <p class="note">{item.message}</p>;
    case "error": {
      const settings = model.value;
      return (
        <Problem>
          {item.message}
          {last && settings && (
            <button type="button" class="button" onClick={() => send(settings)}>
              Try again
            </button>
          )}
        </Problem>
      );
    }
  }
}
