import { create, h, styledShadow } from "../dom.js";
import { STYLES } from "../styles.js";
import { buildFields } from "./fields.js";

/** Options of {@link createForm}. */
export interface FormOptions {
  /** The JSON Schema of an object, such as a tool's `inputSchema`. */
  schema: object;
  /** The text of the button; "Submit". */
  submitLabel?: string;
  /** Called with values that are valid. */
  onSubmit(values: Record<string, unknown>): void;
}

/** An `<mcp-form>`: the elicitation dialog's form, for any schema and anywhere in a page. */
export function createForm({ schema, submitLabel = "Submit", onSubmit }: FormOptions): HTMLElement {
  const element = create("mcp-form", () => class extends HTMLElement {});
  const fields = buildFields(schema);
  const submit = h("div", { class: "row" }, h("button", { part: "button primary" }, submitLabel));
  const form = h("form", { class: "stack", novalidate: true }, fields.element, submit);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const values = await fields.read();
    if (values) onSubmit(values);
  });
  styledShadow(element, STYLES).append(form);
  return element;
}
