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
  element.addEventListener("wheel", () => ignoreWheel(element), { passive: true });
  return {
    element,
    isBlank: () => !element.value && !element.validity.badInput,
    read() {
      if (element.validity.badInput) throw new Error(complaint);
      return parse(element.value);
    },
  };
}

/** The wheel would step a number or a date that has the focus, when the user means to scroll. */
function ignoreWheel(element: HTMLInputElement) {
  element.readOnly = true;
  setTimeout(() => {
    element.readOnly = false;
  });
}

export function text(shape: Shape, initial = ""): Control {
  if (shape.format === "date-time") return dateTime(shape, initial);
  const type = INPUT_TYPES.get(shape.format ?? "");
  const input = type && h("input", { type, value: initial });
  if (!input || input.value !== initial) return freeText(initial);
  return inputControl(input, `Enter a valid ${type}.`, type === "url" ? () => readUri(input) : String);
}

/** An address bar shows characters, such as "ö", that a URI must escape. The field then shows what is sent. */
async function readUri(input: HTMLInputElement): Promise<string> {
  const typed = input.value;
  const issues = await issuesOf({ format: "uri" }, typed);
  if (issues.length === 0 || !URL.canParse(typed)) return typed;
  // `URL` lets these stay. Brackets may only enclose a host.
  input.value = new URL(typed).href.replace(/^[^/]*\/\/[^/?#]*|([ "<>[\\\]^`{|}])/g, (match, unsafe) =>
    unsafe ? encodeURIComponent(unsafe) : match,
  );
  return input.value;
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

/** A box that says nothing is neither ticked nor unticked. A required one starts unticked, unless it was left out. */
export function checkbox(initial: boolean | undefined, required: boolean, mayBeLeftOut: boolean): Control {
  const element = h("input", { type: "checkbox", checked: initial });
  const clear = () => Object.assign(element, { checked: false, indeterminate: true });
  if (initial === undefined && (!required || mayBeLeftOut)) clear();
  return {
    element,
    layout: "checkbox",
    isBlank: () => element.indeterminate,
    ...(!required && { clear }),
    read: () => element.checked,
  };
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

/** The values are in the order in which they were ticked, which a number beside each shows. */
export function checkboxes(choices: Choice[], initial: unknown[] = []): Control {
  let ticked = initial.map((value) => indexOfChoice(choices, value));
  const element = h("div", { class: "options" });
  const ranks = choices.map(({ title }, index) => {
    const box = h("input", { type: "checkbox", checked: ticked.includes(index) });
    box.addEventListener("input", () => {
      ticked = box.checked ? [...ticked, index] : ticked.filter((other) => other !== index);
      showRanks();
    });
    const rank = h("span", { class: "rank", "aria-hidden": "true" });
    element.append(h("label", { class: "check" }, box, title, rank));
    return rank;
  });
  function showRanks() {
    for (const [index, rank] of ranks.entries()) {
      rank.dataset.rank = `${(ticked.length > 1 && ticked.indexOf(index) + 1) || ""}`;
    }
  }
  showRanks();
  const read = () => ticked.map((index) => choices[index]?.value);
  return { element, layout: "group", empty: [], isBlank: () => ticked.length === 0, read };
}

/** For a value that the schema does not describe, or that the control for its schema could not show. */
export function json(initial: unknown): Control {
  const shown = initial === undefined ? "" : stringifyExactJson(initial, 2);
  const element = h("textarea", { class: "json", spellcheck: "false", placeholder: "JSON" }, shown);
  return { element, isBlank: () => !element.value.trim(), read: () => parseExactJson(element.value) };
}
