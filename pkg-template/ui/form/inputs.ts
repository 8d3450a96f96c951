// The controls of single values.
import { asText, h } from "../dom.js";
import { exactNumber, parseExactJson, stringifyExactJson } from "../exact-json.js";
import type { Control } from "./parts.js";
import type { Choice, Shape } from "./schema.js";
import { issuesOf } from "./validation.js";

const INPUT_TYPES = /* @__PURE__ */ new Map([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
]);

/** A browser gives no value for what is half typed. */
function inputControl(
  element: HTMLInputElement,
  complaint: string,
  parse: (text: string) => unknown,
): Control {
  return {
    element,
    isBlank: () => !element.value && !element.validity.badInput,
    read() {
      if (element.validity.badInput) throw new Error(complaint);
      return parse(element.value);
    },
  };
}

export function text(shape: Shape, initial = ""): Control {
  if (shape.format === "date-time") return dateTime(shape, initial);
  const type = INPUT_TYPES.get(shape.format ?? "");
  const input = type && h("input", { type, value: initial });
  return input && input.value === initial
    ? inputControl(input, `Enter a valid ${type}.`, String)
    : freeText(initial);
}

/** An input would drop the line breaks of pasted text. Enter still submits, and Shift+Enter breaks the line. */
function freeText(initial: string): Control {
  const element = h("textarea", { rows: 1, autocapitalize: "off" }, initial);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.defaultPrevented) return;
    event.preventDefault();
    if (!event.repeat) element.form?.requestSubmit();
  });
  // A textarea changes "\r\n" to "\n".
  const shown = element.value;
  return {
    element,
    empty: "",
    isBlank: () => !element.value,
    read: () => (element.value === shown ? initial : element.value),
  };
}

function dateTime(shape: Shape, initial: string): Control {
  const element = h("input", { type: "datetime-local", step: 1 });
  const moment = new Date(initial);
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  element.value = local.toJSON()?.slice(0, 19) ?? "";
  const shown = element.value;
  if (initial && !shown) return freeText(initial);

  return inputControl(element, "Enter a date and a time.", async (typed) => {
    const utc = new Date(typed).toJSON();
    if (!utc) throw new Error("Enter a date and a time.");
    // A schema's pattern may ask for any number of decimals, or for the offset in digits.
    const spellings = [".000Z", "Z", ".000000Z", ".000000000Z", "+00:00"].map((end) =>
      utc.replace(".000Z", end),
    );
    const rules = { format: shape.format, ...(shape.pattern && { pattern: shape.pattern }) };
    for (const spelling of typed === shown ? [initial, ...spellings] : spellings) {
      const issues = await issuesOf(rules, spelling);
      if (issues.length === 0) return spelling;
    }
    return utc;
  });
}

export function number(shape: Shape, initial: unknown): Control {
  const element = h("input", {
    type: "number",
    step: shape.type === "integer" ? 1 : "any",
    min: asText(shape.minimum),
    max: asText(shape.maximum),
    value: asText(initial),
  });
  return inputControl(element, "Enter a number.", exactNumber);
}

/** An optional box shows a dash until it is touched, since until then it says nothing. */
export function checkbox(initial: boolean | undefined, required: boolean): Control {
  const element = h("input", { type: "checkbox", checked: initial });
  element.indeterminate = initial === undefined && !required;
  return { element, layout: "checkbox", isBlank: () => element.indeterminate, read: () => element.checked };
}

export function indexOfChoice(choices: Choice[], wanted: unknown): number {
  const text = stringifyExactJson(wanted);
  return choices.findIndex(({ value }) => stringifyExactJson(value) === text);
}

/** Its value is the index of a title, or -1. `blank` is the text of the entry that stands for none of them. */
export function titleList(titles: string[], selected: number, blank: string | false): HTMLSelectElement {
  const element = h("select", {}, blank && h("option", { value: -1 }, blank));
  for (const [value, title] of titles.entries()) {
    element.append(h("option", { value, selected: value === selected }, title));
  }
  return element;
}

export function select(choices: Choice[], initial: unknown, blank: string | false): Control {
  const titles = choices.map(({ title }) => title);
  const element = titleList(titles, indexOfChoice(choices, initial), blank);
  const chosen = () => choices[Number(element.value)];
  return { element, isBlank: () => !chosen(), read: () => chosen()?.value };
}

export function checkboxes(choices: Choice[], initial: unknown[] = []): Control {
  // In the order given, and then in the order listed.
  const given = initial.map((value) => indexOfChoice(choices, value));
  const order = [...new Set([...given, ...choices.keys()])];
  const element = h("div", { class: "options" });
  const boxes = choices.map(({ title }, index) => {
    const box = h("input", { type: "checkbox", checked: given.includes(index) });
    element.append(h("label", { class: "check" }, box, title));
    return box;
  });
  const read = () => order.filter((index) => boxes[index]?.checked).map((index) => choices[index]?.value);
  return { element, layout: "group", empty: [], isBlank: () => read().length === 0, read };
}

/** For a value that the schema does not describe, or that the control for its schema could not show. */
export function json(initial: unknown): Control {
  const shown = initial === undefined ? "" : stringifyExactJson(initial, 2);
  const element = h("textarea", { class: "json", spellcheck: "false", placeholder: "JSON" }, shown);
  return { element, isBlank: () => !element.value.trim(), read: () => parseExactJson(element.value) };
}
