// All of a form's values, as fields or as JSON, and their validation.
import { h, jsonBlock, smallButton } from "../dom.js";
import { createBuilder } from "./field.js";
import { focusInside } from "./groups.js";
import type { Fault, Field } from "./parts.js";
import { type FieldSchema, isObject } from "./schema.js";
import { type Complete, offerSuggestions } from "./suggestions.js";
import { check } from "./validation.js";

type Values = Record<string, unknown>;

/** The inputs for an object's schema. */
export interface Fields {
  element: HTMLElement;
  /** The values if they are valid. Otherwise each error is shown beside its field, and the first is focused. */
  read(): Promise<Values | undefined>;
}

export function buildFields(schema: FieldSchema, complete?: Complete): Fields {
  const editor = h("div", { class: "editor" });
  const toggle = smallButton("", switchView);
  let whole: Field;
  let isJson = false;
  let withdrawSuggestions = () => {};

  function show(value?: Values) {
    const builder = createBuilder(schema);
    builder.isRestoring = value !== undefined;
    whole = builder.field({
      schema: isJson ? {} : { ...schema, type: "object" },
      required: true,
      value,
      depth: 0,
    });
    builder.isRestoring = false;
    editor.replaceChildren(whole.element);
    toggle.textContent = isJson ? "Edit as fields" : "Edit as JSON";
    if (isJson) editor.append(schemaView(schema));
    else if (complete)
      withdrawSuggestions = offerSuggestions(whole, Object.keys(schema.properties ?? {}), complete);
  }

  async function readWhole() {
    const faults: Fault[] = [];
    const values = await whole.read(faults);
    if (values !== undefined && !isObject(values)) {
      faults.push({ field: whole, message: "Enter an object, in { }.", isUnreadable: true });
    }
    return { values: isObject(values) ? values : {}, faults };
  }

  async function switchView() {
    const { values, faults } = await readWhole();
    // What cannot be read could not be carried over.
    if (report(faults.filter(({ isUnreadable }) => isUnreadable))) return;
    isJson = !isJson;
    show(withoutHoles(values) as Values);
    focusInside(editor);
  }

  async function read() {
    withdrawSuggestions();
    const { values, faults } = await readWhole();
    await check(whole, schema, values, faults);
    return report(faults) ? undefined : values;
  }

  /** Shows these in place of any earlier errors. Returns whether there are any. */
  function report(faults: Fault[]): boolean {
    for (const error of editor.querySelectorAll(".error")) error.textContent = "";
    for (const marked of editor.querySelectorAll("[aria-invalid]")) marked.ariaInvalid = null;
    for (const { field, message } of faults) field.addError(message);
    const first = editor.querySelector("[aria-invalid]")?.closest(".field");
    if (first) focusInside(first);
    return faults.length > 0;
  }

  show();
  return { element: h("div", { class: "values" }, editor, toggle), read };
}

const schemaView = (schema: FieldSchema) =>
  h("div", { class: "field" }, h("p", { class: "hint" }, "Schema"), jsonBlock("Schema", schema));

/** A list's item that was left blank would be written as null. */
function withoutHoles(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== undefined).map(withoutHoles);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withoutHoles(part)]));
}
