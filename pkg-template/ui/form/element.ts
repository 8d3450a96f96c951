import { create, h, isRepeatedClick, styledShadow } from "../dom.js";
import { finishTyping } from "../typing.js";
import { buildFields } from "./fields.js";
import type { Complete } from "./suggestions.js";

/** Options of {@link createForm}. */
export interface FormOptions {
  /** The JSON Schema of an object, such as a tool's `inputSchema`. */
  schema: object;
  /** The text of the button; "Submit". */
  submitLabel?: string;
  /** Called with values that are valid. A number that would lose digits is a `Number` object that keeps them. */
  onSubmit(values: Record<string, unknown>): void;
  /** Gives the suggestions that are shown under a text field. */
  complete?: Complete;
}

/**
 * An `<mcp-form>`: the elicitation dialog's form, for any schema and anywhere in a page.
 *
 * Objects, lists, tuples and unions get fields of their own, and `$ref` and `allOf` are followed. Anything else, and
 * a list of over 100 items, is edited as JSON. A `date-time` is entered in local time and sent as UTC.
 *
 * A blank optional field is left out. A blank required one gives null, `[]` or `{}` if that is allowed. Buttons
 * beside a blank field choose another meaning.
 */
export function createForm({ schema, submitLabel = "Submit", onSubmit, complete }: FormOptions): HTMLElement {
  const element = create("mcp-form", () => class extends HTMLElement {});
  const fields = buildFields(schema, complete);
  const submit = h("button", { part: "button primary" }, submitLabel);
  const form = h(
    "form",
    { class: "stack", novalidate: true },
    fields.element,
    h("div", { class: "row" }, submit),
  );
  submit.addEventListener("click", (event) => {
    if (isRepeatedClick(event)) event.preventDefault();
  });
  form.addEventListener("keydown", (event) => {
    const isHeldEnter = event.key === "Enter" && event.repeat;
    if (isHeldEnter && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const values = await fields.read();
    if (!values) return;
    finishTyping(form);
    onSubmit(values);
  });
  styledShadow(element).append(form);
  return element;
}
