// Which control a schema gets.
import { list, map, object, tuple } from "./groups.js";
import { checkbox, checkboxes, indexOfChoice, json, number, select, text } from "./inputs.js";
import type { Builder, Control, Slot } from "./parts.js";
import {
  choicesOf,
  entrySchemaOf,
  fits,
  isSchema,
  listOf,
  positionsOf,
  type Shape,
  shapesOf,
} from "./schema.js";
import { indexOfShape, union } from "./union.js";

/** A longer list is easier to handle as text. */
const MAX_ROWS = 100;

/** `slot.value` is what it starts with. A value that the usual control could not show whole is shown as JSON. */
export function controlFor(builder: Builder, shapes: Shape[], slot: Slot): Control {
  const { value, required } = slot;
  const blank = required ? value === undefined && "Choose…" : "Not set";
  const [shape = {}] = shapes;
  const isCheckbox = shapes.length === 1 && shape.type === "boolean" && !shape.enum && !("const" in shape);
  const choices = !isCheckbox && choicesOf(shapes);
  if (choices) {
    if (value !== undefined && indexOfChoice(choices, value) < 0) return json(value);
    return select(choices, value, required && choices.length === 1 ? false : blank);
  }
  if (shapes.length > 1) {
    return value !== undefined && indexOfShape(shapes, value, builder.root) < 0
      ? json(value)
      : union(builder, shapes, slot, blank);
  }
  if (value !== undefined && !fits(shape, value)) return json(value);
  switch (shape.type) {
    case "boolean":
      return checkbox(value as boolean | undefined, required, builder.isRestoring);
    case "number":
    case "integer":
      return number(shape, value);
    case "string":
      return text(shape, value as string | undefined);
    case "array":
      return arrayControl(builder, shape, slot);
    case "object":
      return objectControl(builder, shape, slot);
    default:
      return json(value);
  }
}

function arrayControl(builder: Builder, shape: Shape, slot: Slot): Control {
  const values = listOf(slot.value);
  const positions = positionsOf(shape);
  if (positions.length > 0) {
    const hasRoom = values.length <= positions.length || isSchema(shape.items);
    return hasRoom ? tuple(builder, shape, slot) : json(values);
  }
  const itemShapes = shapesOf(shape.items, builder.root);
  const choices = itemShapes.every(({ type }) => type !== "boolean") && choicesOf(itemShapes);
  if (choices) {
    const ticked = new Set(values.map((value) => indexOfChoice(choices, value)));
    if (!ticked.has(-1) && ticked.size === values.length) return checkboxes(choices, values);
  }
  return values.length > MAX_ROWS ? json(values) : list(builder, shape, slot);
}

function objectControl(builder: Builder, shape: Shape, slot: Slot): Control {
  const { properties, additionalProperties: others, required } = shape;
  const namesProperties = Object.keys(properties ?? {}).length > 0 || listOf(required).length > 0;
  // Servers write a tool without arguments as a bare object.
  const takesOthers = entrySchemaOf(shape) || (slot.depth > 0 && others !== false);
  if (namesProperties || !takesOthers) return object(builder, shape, slot);
  return Object.keys(slot.value ?? {}).length > MAX_ROWS ? json(slot.value) : map(builder, shape, slot);
}
