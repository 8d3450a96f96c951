// Completions under a text field.
import { announceChange, asText, h, pause } from "../dom.js";
import type { Field } from "./parts.js";

/**
 * Suggests values for the text field `name`, which holds `value` so far. `arguments` has what the other text
 * fields hold, and `signal` is aborted when the user types on. If it rejects, nothing is suggested.
 */
export type Complete = (
  name: string,
  value: string,
  context: { arguments: Record<string, string>; signal: AbortSignal },
) => Promise<string[]>;

const TYPING_PAUSE_MS = 150;
const MAX_SHOWN = 20;

/** Returns the function that takes the suggestions away. */
export function offerSuggestions(whole: Field, names: string[], complete: Complete) {
  const boxes = new Map<string, HTMLTextAreaElement>();
  for (const name of names) {
    const box = whole.child(name)?.element.querySelector<HTMLTextAreaElement>(":scope > textarea:not(.json)");
    if (box) boxes.set(name, box);
  }
  const withdrawals = [...boxes].map(([name, box]) =>
    suggestUnder(box, async (signal) => {
      const others = [...boxes].filter(([other, { value }]) => other !== name && value);
      const values = Object.fromEntries(others.map(([other, { value }]) => [other, value]));
      return complete(name, box.value, { arguments: values, signal });
    }),
  );
  return () => {
    for (const withdraw of withdrawals) withdraw();
  };
}

/** The list has a line kept free for it, so that it neither covers a button nor moves one. */
function suggestUnder(box: HTMLTextAreaElement, ask: (signal: AbortSignal) => Promise<string[]>) {
  const id = `${box.id}-suggestions`;
  const list = h("div", { id, class: "suggestions", part: "suggestions", role: "listbox", hidden: true });
  list.ariaLabel = "Suggestions";
  box.ariaAutoComplete = "list";
  box.setAttribute("aria-controls", id);
  list.tabIndex = -1;
  box.after(h("div", { class: "suggestion-line" }, list));
  let options: HTMLElement[] = [];
  let active = -1;
  let asking: AbortController | undefined;

  function activate(index: number) {
    active = index;
    for (const option of options) option.ariaSelected = `${option === options[index]}`;
    box.setAttribute("aria-activedescendant", options[index]?.id ?? "");
    options[index]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function show(values: string[]) {
    options = values.slice(0, MAX_SHOWN).map((value, index) => {
      const option = h("div", { id: `${id}-${index}`, role: "option" }, value);
      option.addEventListener("click", () => {
        box.value = value;
        announceChange(box);
      });
      return option;
    });
    list.replaceChildren(...options);
    list.hidden = options.length === 0;
    activate(-1);
  }

  async function refresh() {
    asking?.abort();
    asking = new AbortController();
    const { signal } = asking;
    activate(-1);
    await pause(TYPING_PAUSE_MS);
    if (signal.aborted) return;
    const values = await ask(signal).catch(() => []);
    if (!signal.aborted) show(values.map(asText).filter((value) => value !== box.value));
  }

  function onKey(event: KeyboardEvent) {
    if (list.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") activate((active + 1) % options.length);
    else if (event.key === "ArrowUp" && active >= 0) activate(active - 1);
    else if (event.key === "Enter" && active >= 0) options[active]?.click();
    else if (event.key === "Escape") withdraw();
    else return;
    event.preventDefault();
  }

  function withdraw() {
    asking?.abort();
    show([]);
  }

  box.addEventListener("focus", refresh);
  box.addEventListener("input", refresh);
  box.addEventListener("blur", withdraw);
  // Before the box's own listener, for which Enter submits.
  box.addEventListener("keydown", onKey, { capture: true });
  // The box keeps the focus.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  return withdraw;
}
