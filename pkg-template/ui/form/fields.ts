import { validate } from "../../index.js";
import { asText, h, messageOf } from "../dom.js";
import { controlFor, json } from "./controls.js";
import { type FieldSchema, listOf, simplified } from "./schema.js";

/** The inputs for an object's schema. */
export interface Fields {
  element: HTMLElement;
  /** The values if they are valid. Otherwise each error is shown beside its field, and the first is focused. */
  read(): Promise<Record<string, unknown> | undefined>;
}

export function buildFields(schema: FieldSchema): Fields {
  const required = new Set(listOf(schema.required));
  const fields = Object.entries(schema.properties ?? {}).map(([name, property], index) =>
    buildField(name, `field-${index}`, simplified(property, schema), required.has(name)),
  );
  // Properties that are declared only in branches or references have no fields of their own.
  const whole =
    fields.length === 0 && ["anyOf", "oneOf", "allOf", "$ref"].some((keyword) => keyword in schema)
      ? json({ default: {} })
      : undefined;
  whole?.element.setAttribute("aria-label", "Values as JSON");
  const general = h("p", { class: "error", part: "error", role: "alert" });
  const element = h("div", { class: "fields" }, whole?.element);
  for (const field of fields) element.append(field.element);
  element.append(general);

  async function read() {
    general.textContent = "";
    const entries = fields.map((field) => [field.name, field.read()] as const);
    const values = whole
      ? ((whole.read() ?? {}) as Record<string, unknown>)
      : Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    const unread = fields.some((field) => field.failed());
    // A schema that cannot be compiled must not trap the user in the form: the server has the last word.
    for (const { path, message } of await validate(schema, values, { formats: true }).catch(() => [])) {
      const name = path.split("/")[1]?.replaceAll("~1", "/").replaceAll("~0", "~");
      const field = fields.find((candidate) => candidate.name === name);
      if (field) field.fail(sentence(message));
      else if (!unread) general.textContent = sentence(`${path} ${message}`.trim());
    }
    const failed = fields.find((field) => field.failed());
    failed?.focus();
    return failed || general.textContent ? undefined : values;
  }

  return {
    element,
    read: () =>
      read().catch((error) => {
        general.textContent = messageOf(error);
        return undefined;
      }),
  };
}

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;

function buildField(name: string, id: string, schema: FieldSchema, required: boolean) {
  const control = controlFor(schema, required);
  const title = asText(schema.title) || name;
  const optional = !required && h("span", { class: "optional", "aria-hidden": "true" }, " (optional)");
  const hint = h(
    "p",
    { class: "hint", id: `${id}-hint`, hidden: !schema.description },
    asText(schema.description),
  );
  const error = h("p", { class: "error", part: "error", id: `${id}-error` });
  const attributes = { class: "field", part: "field" };
  control.element.id = id;

  let element: HTMLElement;
  if (control.layout === "group") {
    element = h("fieldset", attributes, h("legend", {}, title, optional), control.element, hint, error);
  } else if (control.layout === "checkbox") {
    element = h("div", attributes, h("label", { class: "check" }, control.element, title), hint, error);
  } else {
    element = h("div", attributes, h("label", { for: id }, title, optional), control.element, hint, error);
    control.element.ariaRequired = `${required}`;
  }
  const described = control.layout === "group" ? element : control.element;
  described.setAttribute("aria-describedby", `${error.id} ${hint.id}`);

  function show(message: string) {
    error.textContent = message;
    described.ariaInvalid = message ? "true" : null;
  }
  element.addEventListener("input", () => show(""));

  return {
    name,
    element,
    failed: () => error.textContent !== "",
    fail: (message: string) => show(error.textContent || message),
    focus: () => element.querySelector<HTMLElement>("input, select, textarea")?.focus(),
    read() {
      try {
        const value = control.read();
        show(required && value === undefined ? "This field is required." : "");
        return value;
      } catch (unreadable) {
        show(messageOf(unreadable));
        return undefined;
      }
    },
  };
}
