// The controls that have fields of their own: objects, tuples, lists and maps.
import { announceChange, asText, h, smallButton } from "../dom.js";
import type { Builder, Control, Fault, Field, Slot } from "./parts.js";
import { entrySchemaOf, isSchema, listOf, positionsOf, type Shape } from "./schema.js";

/** Past either, even a required object waits to be added: a schema may hold itself, or multiply at each level. */
const MAX_OPEN_DEPTH = 5;
const MAX_OPEN_FIELDS = 500;

const readAll = async (fields: Field[], faults: Fault[]) =>
  Promise.all(fields.map((field) => field.read(faults)));

export const focusInside = (element: Element) =>
  element.querySelector<HTMLElement>(":is(input, select, textarea, button):not([hidden])")?.focus();

/** JSON has no way to write a gap, so what was typed around this blank field could not be shown there. */
function markGap(faults: Fault[], field: Field | undefined) {
  for (const fault of faults) if (fault.field === field) fault.isUnreadable = true;
}

/** A fixed set of fields that is there or not as a whole. `slot.value` is what it starts with. */
function section(
  builder: Builder,
  slot: Slot,
  members: [key: string, slot: Slot][],
  assemble: (entries: [string, unknown][], faults: Fault[]) => unknown,
): Control {
  const body = h("div", { class: "fields" });
  const toggle = smallButton("", () => {
    show(body.hidden === true);
    announceChange(toggle);
    if (!body.hidden) focusInside(body);
  });
  let fields: Map<string, Field> | undefined;

  function show(isOpen: boolean) {
    if (isOpen && !fields) {
      fields = new Map(members.map(([key, member]) => [key, builder.field(member)]));
      for (const field of fields.values()) body.append(field.element);
    }
    body.hidden = !isOpen;
    toggle.textContent = isOpen ? "Remove" : "Add";
    toggle.hidden = isOpen && slot.required;
  }
  const hasRoom = slot.depth <= MAX_OPEN_DEPTH && builder.count < MAX_OPEN_FIELDS;
  show(slot.value !== undefined || (slot.required && hasRoom && !builder.isRestoring));

  return {
    element: h("div", { class: "group" }, body, toggle),
    layout: "group",
    isBlank: () => body.hidden === true,
    child: (key) => fields?.get(key),
    async read(faults) {
      const values = await readAll([...(fields?.values() ?? [])], faults);
      return assemble(
        members.map(([key], index) => [key, values[index]]),
        faults,
      );
    },
  };
}

export function object(builder: Builder, shape: Shape, slot: Slot): Control {
  const given = new Map(Object.entries(slot.value ?? {}));
  const required = new Set(listOf(shape.required));
  const schemas = new Map<string, unknown>(Object.entries(shape.properties ?? {}));
  for (const name of [...required, ...given.keys()]) {
    if (!schemas.has(name)) schemas.set(asText(name), shape.additionalProperties);
  }
  const labels = labelsOf(schemas);
  const members = [...schemas].map(([name, schema], index): [string, Slot] => [
    name,
    {
      label: labels[index],
      schema,
      required: required.has(name),
      value: given.get(name),
      depth: slot.depth + 1,
    },
  ]);
  return section(builder, slot, members, (entries) =>
    Object.fromEntries(entries.filter(([, value]) => value !== undefined)),
  );
}

/** A property's own title, or else its name. A title behind a reference names a type, and so is not used. */
function labelsOf(schemas: Map<string, unknown>): string[] {
  const named = [...schemas].map(([name, schema]) => ({ name, title: asText(Object(schema).title) || name }));
  const uses = new Map<string, number>();
  for (const { title } of named) uses.set(title, (uses.get(title) ?? 0) + 1);
  return named.map(({ name, title }) =>
    uses.get(title) === 1 || title === name ? title : `${title} (${name})`,
  );
}

/** A field for each position, and a list for any items that the schema describes after those. */
export function tuple(builder: Builder, shape: Shape, slot: Slot): Control {
  const positions = positionsOf(shape);
  const given = listOf(slot.value);
  const least = shape.minItems ?? positions.length;
  const depth = slot.depth + 1;
  const members = positions.map((schema, index): [string, Slot] => {
    const label = asText(schema?.title) || `Item ${index + 1}`;
    return [`${index}`, { label, schema, required: index < least, value: given[index], depth }];
  });
  if (isSchema(shape.items)) {
    const schema = { type: "array", items: shape.items };
    const value = given.length > positions.length ? given.slice(positions.length) : undefined;
    members.push(["more", { label: "More items", schema, required: false, value, depth }]);
  }
  const control = section(builder, slot, members, (entries, faults) => {
    const values = entries.flatMap(([key, value]) => (key === "more" ? listOf(value) : [value]));
    while (values.length > least && values.at(-1) === undefined) values.pop();
    if (values.slice(least, positions.length).includes(undefined)) {
      throw new Error("An item cannot be left out while a later one is filled in.");
    }
    const last = values.findLastIndex((value) => value !== undefined);
    for (const [index, value] of values.entries()) {
      if (value === undefined && index < last) markGap(faults, control.child?.(`${index}`));
    }
    return values;
  });
  return control;
}

export function list(builder: Builder, shape: Shape, slot: Slot, noun = "Item"): Control {
  const fields: Field[] = [];
  const body = h("div", { class: "fields" });

  function append(value: unknown): Field {
    const label = `${noun} ${fields.length + 1}`;
    const field = builder.field({ label, schema: shape.items, required: true, value, depth: slot.depth + 1 });
    const remove = smallButton("Remove", () => {
      fields.splice(fields.indexOf(field), 1);
      row.remove();
      renumber();
      announceChange(add);
      add.focus();
    });
    const row = h("div", { class: "item" }, field.element, remove);
    fields.push(field);
    body.append(row);
    return field;
  }
  function renumber() {
    for (const [index, { element }] of fields.entries()) {
      element.querySelector(".name")?.replaceChildren(`${noun} ${index + 1}`);
    }
  }
  const add = smallButton(`Add ${noun.toLowerCase()}`, () => {
    focusInside(append(undefined).element);
    announceChange(add);
  });
  for (const value of listOf(slot.value)) append(value);

  return {
    element: h("div", { class: "group" }, body, add),
    layout: "group",
    empty: [],
    isBlank: () => fields.length === 0,
    child: (key) => fields[Number(key)],
    read: (faults) => readAll(fields, faults),
  };
}

/** An object whose keys the user chooses, as a list of entries. */
export function map(builder: Builder, shape: Shape, slot: Slot): Control {
  const key = { allOf: [shape.propertyNames ?? {}], type: "string", title: "Key" };
  const properties = { key, value: { ...entrySchemaOf(shape), title: "Value" } };
  const items = { properties, required: ["key", "value"] };
  const given = Object.entries(slot.value ?? {}).map(([key, value]) => ({ key, value }));
  const rows = list(builder, { items }, { ...slot, value: given }, "Entry");
  let keys: string[] = [];
  return {
    ...rows,
    empty: {},
    child: (key) => rows.child?.(`${keys.indexOf(key)}`)?.child("value"),
    async read(faults) {
      const entries = (await rows.read(faults)) as ({ key?: string; value?: unknown } | undefined)[];
      keys = entries.map((entry) => entry?.key ?? "");
      for (const [index, entry] of entries.entries()) {
        const [missing, alsoMissing] = ["key", "value"].filter((part) => !(part in (entry ?? {})));
        if (missing && !alsoMissing) markGap(faults, rows.child?.(`${index}`)?.child(missing));
      }
      const named = entries.filter((entry) => entry?.key !== undefined);
      const result = Object.fromEntries(named.map((entry) => [entry?.key, entry?.value]));
      if (Object.keys(result).length < named.length) throw new Error("Two entries have the same key.");
      return result;
    },
  };
}
