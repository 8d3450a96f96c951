// One value of a form: its label, control, hint and error.
import { asText, h, messageOf } from "../dom.js";
import { hasRoundedNumber } from "../exact-json.js";
import { blankChooser } from "./blank.js";
import { controlFor } from "./choose.js";
import type { Builder, Control, Fault, Field, Slot } from "./parts.js";
import { choicesOf, type FieldSchema, type Shape, shapesOf } from "./schema.js";

export function createBuilder(root: FieldSchema): Builder {
  const builder: Builder = { root, count: 0, isRestoring: false, field: (slot) => buildField(builder, slot) };
  return builder;
}

function buildField(builder: Builder, slot: Slot): Field {
  const id = `field-${builder.count++}`;
  const shapes = shapesOf(slot.schema, builder.root);
  const { description, defaultValue } = annotations(slot.schema, shapes);
  const isErased = builder.isRestoring && slot.value === undefined && defaultValue !== undefined;
  const fallback = isErased ? undefined : defaultValue;
  const { control, blank } = buildControl(builder, shapes, slot, fallback);
  const reminder = isErased ? ` The server's default is ${JSON.stringify(defaultValue)}.` : "";
  const hintText = slot.label === undefined ? "" : `${description}${reminder}`.trim();
  const hint = h("p", { class: "hint", id: `${id}-hint`, hidden: !hintText }, hintText);
  const error = h("p", { class: "error", part: "error", id: `${id}-error` });
  const element = labelled(control, { ...slot, required: slot.required || fallback !== undefined }, id);
  element.append(blank.element, hint, error);
  const described = control.layout === "group" ? element : control.element;
  described.setAttribute("aria-describedby", `${error.id} ${hint.id}`);
  element.addEventListener("input", () => {
    blank.refresh();
    error.textContent = "";
    described.ariaInvalid = null;
  });

  function readBlank(faults: Fault[]) {
    const missing = (message: string) => void faults.push({ field, message });
    if (blank.value() !== undefined) return blank.value();
    if (slot.required) return missing("This field is required.");
    // The server would put the default back, which is not what the user sees.
    if (fallback !== undefined && fallback !== "")
      return missing(`Enter a value. Left out, it would be ${JSON.stringify(fallback)}.`);
  }

  const field: Field = {
    element,
    child: (key) => control.child?.(key),
    addError(message) {
      error.textContent = `${error.textContent}\n${message}`.trim();
      described.ariaInvalid = "true";
    },
    async read(faults) {
      if (control.isBlank()) return readBlank(faults);
      try {
        return await control.read(faults);
      } catch (unreadable) {
        faults.push({ field, message: messageOf(unreadable), isUnreadable: true });
      }
    },
  };
  return field;
}

/** Null, which generators write for "none", is not a default; nor is a rounded number. */
function annotations(schema: unknown, shapes: Shape[]) {
  const [only, second] = shapes.filter(({ type }) => type !== "null");
  const sources: FieldSchema[] = [Object(schema), (!second && only) || {}];
  const fallback = sources.find((source) => source.default !== undefined)?.default;
  return {
    description: asText(sources.find((source) => source.description)?.description),
    defaultValue: fallback === null || hasRoundedNumber(fallback) ? undefined : fallback,
  };
}

function buildControl(builder: Builder, shapes: Shape[], slot: Slot, fallback: unknown) {
  const start = slot.value === undefined ? fallback : slot.value;
  const others = shapes.filter(({ type }) => type !== "null");
  // In a list to choose from, null is one of the entries. Elsewhere it is something that a blank can mean.
  const blankMayBeNull = others.length < shapes.length && !choicesOf(shapes);
  const required = (slot.required || fallback !== undefined) && !blankMayBeNull;
  const controlSlot = { ...slot, required, value: blankMayBeNull && start === null ? undefined : start };
  const control = controlFor(builder, blankMayBeNull ? others : shapes, controlSlot);

  const empty = slot.value === "" && control.isBlank() ? "" : control.empty;
  const meanings = [empty, blankMayBeNull ? null : undefined].filter((value) => value !== undefined);
  function firstMeaning() {
    if (start !== undefined && control.isBlank()) return start;
    if (fallback !== undefined) return meanings[0];
    // Required text that is left blank was more likely overlooked than meant to be empty.
    return slot.required ? meanings.findLast((value) => value !== "") : undefined;
  }
  return { control, blank: blankChooser(control, meanings, firstMeaning()) };
}

function labelled(control: Control, { label, required }: Slot, id: string): HTMLElement {
  const element = h("div", { class: "field", part: "field" });
  const name = h("span", { class: "name", id: `${id}-name` }, label);
  const optional = !required && h("span", { class: "optional", "aria-hidden": "true" }, " (optional)");
  control.element.id = id;
  if (label === undefined) {
    element.classList.add("whole");
    if (!control.layout) control.element.ariaLabel = "Values as JSON";
    element.append(control.element);
  } else if (control.layout === "group") {
    element.role = "group";
    element.setAttribute("aria-labelledby", name.id);
    element.append(h("div", { class: "label" }, name, optional), control.element);
  } else if (control.layout === "checkbox") {
    element.append(h("label", { class: "check" }, control.element, h("span", {}, name, optional)));
  } else {
    control.element.ariaRequired = `${required}`;
    element.append(h("label", { for: id }, name, optional), control.element);
  }
  return element;
}
