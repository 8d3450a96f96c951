import { asText, h } from "../dom.js";
import { type Choice, choicesOf, type FieldSchema, listOf } from "./schema.js";

/** What the user edits for one property. */
export interface Control {
  element: HTMLElement;
  layout?: "checkbox" | "group";
  /** The value, or `undefined` if none was given. Throws a message for the user if it cannot be read. */
  read(): unknown;
}

const INPUT_TYPES = /* @__PURE__ */ new Map([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
]);

export function controlFor(schema: FieldSchema, required: boolean): Control {
  const choices = choicesOf(schema);
  if (choices) return select(choices, schema.default, required);
  const itemChoices = schema.type === "array" && choicesOf(schema.items);
  if (itemChoices) return checkboxes(itemChoices, schema.default, required);
  if (schema.type === "boolean") return checkbox(schema, required);
  if (schema.type === "number" || schema.type === "integer") return number(schema);
  if (schema.type !== "string") return json(schema);
  return schema.format === "date-time" ? dateTime(schema) : text(schema);
}

function typed(input: HTMLInputElement, complaint: string): string | undefined {
  if (input.validity.badInput) throw new Error(complaint);
  return input.value || undefined;
}

function text(schema: FieldSchema): Control {
  const initial = asText(schema.default);

  const type = INPUT_TYPES.get(schema.format ?? "");
  if (type) {
    const element = h("input", { type, value: initial });
    return { element, read: () => typed(element, `Enter a valid ${type}.`) };
  }
  // An input would drop the line breaks of pasted text. Enter still submits, and Shift+Enter breaks the line.
  const element = h("textarea", { rows: 1, autocapitalize: "off" }, initial);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    element.form?.requestSubmit();
  });
  // A cleared default is an answer. Left out, it would come back as the default.
  return { element, read: () => element.value || (initial ? "" : undefined) };
}

function dateTime(schema: FieldSchema): Control {
  const element = h("input", { type: "datetime-local", step: 1 });
  const initial = new Date(asText(schema.default));
  const local = initial.getTime() - initial.getTimezoneOffset() * 60_000;
  if (!Number.isNaN(local)) element.value = new Date(local).toISOString().slice(0, 19);
  const shown = element.value;
  return {
    element,
    read() {
      const value = typed(element, "Enter a date and a time.");
      return value && (value === shown ? schema.default : new Date(value).toISOString());
    },
  };
}

function number(schema: FieldSchema): Control {
  const element = h("input", {
    type: "number",
    step: schema.type === "integer" ? 1 : "any",
    min: asText(schema.minimum),
    max: asText(schema.maximum),
    value: asText(schema.default),
  });
  return {
    element,
    read() {
      if (!typed(element, "Enter a number.")) return undefined;
      const value = element.valueAsNumber;
      if (schema.type === "integer" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
        throw new Error("This number is too large to send exactly.");
      }
      return value;
    },
  };
}

function checkbox(schema: FieldSchema, required: boolean): Control {
  const element = h("input", { type: "checkbox", checked: schema.default === true });
  // An optional box that was never touched says nothing, which leaves the choice to the server.
  let answered = required || typeof schema.default === "boolean";
  element.addEventListener("change", () => {
    answered = true;
  });
  return { element, layout: "checkbox", read: () => (answered ? element.checked : undefined) };
}

function select(choices: Choice[], initial: unknown, required: boolean): Control {
  const element = h("select");
  if (!choices.some(({ value }) => value === initial)) {
    element.append(h("option", { value: -1 }, required ? "Choose…" : "None"));
  }
  for (const [index, { value, title }] of choices.entries()) {
    element.append(h("option", { value: index, selected: value === initial }, title));
  }
  return { element, read: () => choices[Number(element.value)]?.value };
}

function checkboxes(choices: Choice[], initial: unknown, required: boolean): Control {
  const ticked = new Set(listOf(initial as unknown[]));
  const element = h("div", { class: "options" });
  const boxes = choices.map(({ value, title }) => {
    const box = h("input", { type: "checkbox", checked: ticked.has(value) });
    element.append(h("label", { class: "check" }, box, title));
    return box;
  });
  return {
    element,
    layout: "group",
    read() {
      const values = choices.filter((_, index) => boxes[index]?.checked).map(({ value }) => value);
      return values.length > 0 || required || ticked.size > 0 ? values : undefined;
    },
  };
}

/** A tool's arguments can nest without limit. Whatever has no control of its own is typed as JSON. */
export function json(schema: FieldSchema): Control {
  const initial = schema.default == null ? "" : JSON.stringify(schema.default, null, 2);
  const element = h("textarea", { class: "json", spellcheck: "false", placeholder: "JSON" }, initial);
  return { element, read: () => (element.value.trim() ? JSON.parse(element.value) : undefined) };
}
