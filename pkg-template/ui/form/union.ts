// The control of a value that may have one of several shapes.
import { asText, h } from "../dom.js";
import { titleList } from "./inputs.js";
import type { Builder, Control, Field, Slot } from "./parts.js";
import {
  entrySchemaOf,
  type FieldSchema,
  fits,
  isObject,
  listOf,
  positionsOf,
  type Shape,
  shapesOf,
  tagOf,
} from "./schema.js";
import { check, issuesOf, standalone } from "./validation.js";

/** How many parts of a value are looked at to tell its shape. Unions within unions multiply the work. */
const MAX_PARTS_COMPARED = 200;

type Differs = (schema: unknown, part: unknown) => boolean;

const TYPE_NAMES: Record<string, string> = {
  string: "Text",
  number: "Number",
  integer: "Whole number",
  boolean: "Yes or no",
  array: "List",
  object: "Object",
};

const nameOf = (shape: Shape) =>
  asText(shape.title ?? shape.const ?? tagOf(shape)?.value ?? TYPE_NAMES[`${shape.type}`]) || "JSON";

/** What tells a shape from another of its type. */
function detailOf({ format, items, properties, enum: values }: Shape, root: FieldSchema): string {
  if (values) return listOf(values).slice(0, 3).map(asText).join(", ");
  if (properties) return Object.keys(properties).slice(0, 3).join(", ");
  return items ? shapesOf(items, root).map(nameOf).join(", ") : asText(format);
}

const areDistinct = (names: string[]) => new Set(names).size === names.length;

function namesOf(shapes: Shape[], root: FieldSchema): string[] {
  const plain = shapes.map(nameOf);
  if (areDistinct(plain)) return plain;
  const detailed = shapes.map((shape) => [nameOf(shape), detailOf(shape, root)].filter(Boolean).join(": "));
  return areDistinct(detailed) ? detailed : detailed.map((name, index) => `${index + 1}. ${name}`);
}

/** How many parts of `value` are not as `shape` describes them. Infinity if it is of another kind. */
function misfits(shape: Shape, value: unknown, differs: Differs): number {
  const listed = shape.const === undefined ? shape.enum : [shape.const];
  if (listed) return listOf(listed).includes(value) ? 0 : Number.POSITIVE_INFINITY;
  if (!shape.type) return 0;
  if (!fits(shape, value)) return Number.POSITIVE_INFINITY;
  if (typeof value === "number") return Number(shape.type === "integer" && !Number.isInteger(value));
  if (typeof value === "string") return Number(/^date/.test(`${shape.format}`) && !/^\d{4}-/.test(value));
  if (Array.isArray(value)) {
    return value.filter((item, index) => differs(positionsOf(shape)[index] ?? shape.items, item)).length;
  }
  if (!isObject(value)) return 0;
  const tag = tagOf(shape);
  if (tag && tag.name in value && value[tag.name] !== tag.value) return Number.POSITIVE_INFINITY;
  const missing = listOf(shape.required).filter((name) => !(name in value));
  const wrong = Object.entries(value).filter(([name, part]) => {
    const schema = shape.properties?.[name] ?? entrySchemaOf(shape);
    return schema ? differs(schema, part) : shape.properties;
  });
  return missing.length + wrong.length;
}

/** The index of the shape that `value` most likely has, or -1. */
export function indexOfShape(shapes: Shape[], value: unknown, root: FieldSchema): number {
  if (value === undefined) return -1;
  let compared = 0;
  const differs: Differs = (schema, part) =>
    compared++ < MAX_PARTS_COMPARED &&
    shapesOf(schema, root).every((shape) => misfits(shape, part, differs) > 0);
  const counts = shapes.map((shape) => misfits(shape, value, differs));
  const fewest = Math.min(...counts);
  return Number.isFinite(fewest) ? counts.indexOf(fewest) : -1;
}

/** A list of the shapes, and the field for the one that is chosen. */
export function union(builder: Builder, shapes: Shape[], slot: Slot, blank: string | false): Control {
  const names = namesOf(shapes, builder.root);
  const initial = indexOfShape(shapes, slot.value, builder.root);
  const chooser = titleList(names, initial, blank);
  chooser.ariaLabel = "Kind";
  const body = h("div", { class: "fields" });
  // Each is kept, so that looking at another loses nothing.
  const fields: Field[] = [];
  const chosen = () => fields[Number(chooser.value)];

  function show() {
    const index = Number(chooser.value);
    if (index < 0) return body.replaceChildren();
    const schema = { ...shapes[index], default: undefined, description: undefined };
    const value = index === initial ? slot.value : undefined;
    fields[index] ??= builder.field({
      label: names[index],
      schema,
      required: true,
      value,
      depth: slot.depth + 1,
    });
    body.replaceChildren(fields[index].element);
  }
  chooser.addEventListener("change", show);
  show();

  return {
    element: h("div", { class: "group" }, chooser, body),
    layout: "group",
    isBlank: () => !chosen(),
    child: (key) => chosen()?.child(key),
    async read(faults) {
      const index = Number(chooser.value);
      const [field, shape] = [fields[index], shapes[index]];
      const value = await field?.read(faults);
      if (!field || !shape || value === undefined) return value;
      // Of a whole union the validator can say only that no branch fits. Here it is known which was meant.
      const issues = await issuesOf(standalone(slot.schema, builder.root), value);
      if (issues.length > 0) await check(field, standalone(shape, builder.root), value, faults);
      return value;
    },
  };
}
