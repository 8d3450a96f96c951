// Browses the servers' tools, resources and prompts.
import { useSignal } from "@preact/signals";
import { ArrowLeft, Compass } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { exploredOn } from "../state/explored.js";
import { exploring, type Kind } from "../state/view.js";
import { asText, titleOf } from "../text.js";
import { type Listed, useListing } from "./explorer-listing.js";
import { boundTo, Contained, Problem, set } from "./parts.js";

const KINDS = { tools: "Tools", resources: "Resources", prompts: "Prompts" };
const MAX_SHOWN = 300;

const keyOf = ({ server, id }: { server?: string; id?: string }) => JSON.stringify([server, id]);

const hasLostFocus = () =>
  document.activeElement === document.body || !document.activeElement?.checkVisibility();

export function Explorer({ hidden }: { hidden: boolean }) {
  const { kind, server, id } = exploring.value;
  const { entries, failures, isLoading } = useListing(kind, { isPaused: hidden });
  const search = useSignal("");
  const chosen = entries.find((entry) => entry.server === server && entry.id === id);
  const query = search.value.trim().toLowerCase();
  const matches = entries.filter(({ server, id, about }) =>
    [server, id, titleOf(about), asText(about.description)].some((text) =>
      text.toLowerCase().includes(query),
    ),
  );
  const shown = matches.slice(0, MAX_SHOWN);

  // On a phone the list and the item take each other's place, and the control that was pressed goes too.
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const next = chosen ? ".title" : ".lines[tabindex='0']";
    if (hasLostFocus()) section.current?.querySelector<HTMLElement>(next)?.focus();
  }, [exploring.value]);

  return (
    <section ref={section} class={chosen ? "explorer open" : "explorer"} aria-label="Explore" hidden={hidden}>
      <div class="index">
        <div class="segments">
          {Object.entries(KINDS).map(([name, label]) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === kind}
              onClick={set(exploring, { kind: name as Kind })}
            >
              {label}
            </button>
          ))}
        </div>
        <input type="search" aria-label="Search" placeholder="Search" {...boundTo(search)} />
        <div class="entries">
          {!hidden &&
            failures.map(({ message, retry }) => (
              <Problem key={message}>
                {message}
                {retry && (
                  <button type="button" class="button" onClick={retry}>
                    Try again
                  </button>
                )}
              </Problem>
            ))}
          <Entries entries={shown} chosen={chosen} kind={kind} />
          {isLoading && <p class="note">Loading…</p>}
          {!isLoading && shown.length === 0 && (query || failures.length === 0) && (
            <p class="note">No {kind} found.</p>
          )}
          {matches.length > shown.length && (
            <p class="note">Search to see the other {matches.length - shown.length}.</p>
          )}
        </div>
      </div>
      {chosen ? (
        <Detail key={kind + keyOf(chosen)} entry={chosen} kind={kind} />
      ) : (
        <div class="empty">
          <Compass />
          <p>Pick one of the {kind} to try it.</p>
        </div>
      )}
    </section>
  );
}

function moveFocus(event: KeyboardEvent) {
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
  const at = buttons.indexOf(event.target as HTMLButtonElement);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  buttons[to]?.focus();
}

/** The list is one stop for Tab, however long it is, and the arrow keys move within it. */
function Entries({ entries, chosen, kind }: { entries: Listed[]; chosen?: Listed; kind: Kind }) {
  const lastFocused = useSignal("");
  const tabStop =
    entries.find((entry) => keyOf(entry) === lastFocused.value) ??
    entries.find((entry) => entry === chosen) ??
    entries[0];
  return (
    <div role="toolbar" aria-orientation="vertical" aria-label={KINDS[kind]} onKeyDown={moveFocus}>
      {entries.flatMap((entry, index) => [
        entry.server !== entries[index - 1]?.server && (
          <h2 key={entry.server} class="eyebrow">
            {entry.server}
          </h2>
        ),
        <button
          key={keyOf(entry)}
          type="button"
          class="lines"
          tabIndex={entry === tabStop ? 0 : -1}
          aria-current={entry === chosen}
          onFocus={set(lastFocused, keyOf(entry))}
          onClick={set(exploring, { kind, server: entry.server, id: entry.id })}
        >
          <strong>{titleOf(entry.about)}</strong>
          <small>{asText(entry.about.description) || (entry.id !== titleOf(entry.about) && entry.id)}</small>
        </button>,
      ])}
    </div>
  );
}

function Detail({ entry, kind }: { entry: Listed; kind: Kind }) {
  return (
    <div class="scroller">
      <div class="column detail">
        <button type="button" class="button quiet back" onClick={set(exploring, { kind })}>
          <ArrowLeft /> All {kind}
        </button>
        <div>
          <h2 class="title" tabIndex={-1}>
            {titleOf(entry.about)}
          </h2>
          <p class="row">
            <span class="tag accent">{entry.server}</span> <code class="id">{entry.id}</code>
          </p>
        </div>
        {entry.about.description && <p class="description">{asText(entry.about.description)}</p>}
        <Contained key={exploredOn(entry.server)}>{entry.action}</Contained>
      </div>
    </div>
  );
}
