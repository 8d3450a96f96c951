// A blank control may stand for nothing at all, for an empty text, list or object, or for null. The user sees which.
import { announceChange, h, smallButton } from "../dom.js";
import { stringifyExactJson } from "../exact-json.js";
import type { Control } from "./parts.js";

const LABELS: Record<string, string> = {
  null: "null",
  '""': "Empty text",
  "[]": "Empty list",
  "{}": "Empty object",
};

/** `values` are those that the control may stand for while it is blank, and `initial` is one of them, or none. */
export function blankChooser(control: Control, values: unknown[], initial: unknown) {
  let chosen = values.find((value) => stringifyExactJson(value) === stringifyExactJson(initial));
  const meanings = control.clear ? [undefined, ...values] : values;
  const buttons = meanings.map((value) =>
    smallButton(LABELS[stringifyExactJson(value)] ?? "Not set", () => {
      control.clear?.();
      chosen = chosen === value ? undefined : value;
      announceChange(element);
    }),
  );
  const element = h("div", { class: "blanks" }, ...buttons);

  function refresh() {
    const isBlank = control.isBlank();
    element.hidden = meanings.length === 0 || !(isBlank || control.clear);
    for (const [index, button] of buttons.entries()) {
      button.ariaPressed = `${isBlank && meanings[index] === chosen}`;
    }
  }
  refresh();
  return { element, refresh, value: () => chosen };
}
