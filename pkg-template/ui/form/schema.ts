// What a JSON Schema says about the look of a field.

import { isExactNumber } from "../../../src/js/exact_numbers.js";
import { referenced } from "../../../src/js/schema_ref.js";
import { asText } from "../dom.js";
import { hasRoundedNumber } from "../exact-json.js";

/** The keywords that decide what a field looks like. The rest matter only to validation. */
export interface FieldSchema {
  $ref?: string;
  type?: string | string[];
  nullable?: boolean;
  title?: string;
  description?: string;
  default?: unknown;
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  const?: unknown;
  enum?: unknown[];
  enumNames?: string[];
  allOf?: FieldSchema[];
  oneOf?: FieldSchema[];
  anyOf?: FieldSchema[];
  items?: FieldSchema | FieldSchema[];
  prefixItems?: FieldSchema[];
  minItems?: number;
  properties?: Record<string, FieldSchema>;
  propertyNames?: FieldSchema;
  patternProperties?: Record<string, FieldSchema>;
  additionalProperties?: FieldSchema | boolean;
  required?: string[];
}

/** A schema with one type at most, and no reference or branches at its top. */
export interface Shape extends FieldSchema {
  type?: string;
}

export interface Choice {
  value: unknown;
  title: string;
}

/** References can go round in circles, and branches multiply. Past this, a value is typed as JSON. */
const MAX_SHAPES = 2000;

export const listOf = <Item>(value: Item[] | Item | undefined): Item[] => (Array.isArray(value) ? value : []);

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);

export const isSchema = (value: unknown): value is FieldSchema => isObject(value);

/** The schemas of a tuple's items, in either dialect. */
export const positionsOf = ({ prefixItems, items }: Shape): FieldSchema[] => listOf(prefixItems ?? items);

/** The schema of the values under keys that the user chooses, if it gives any. */
export function entrySchemaOf({ additionalProperties, patternProperties }: Shape): FieldSchema | undefined {
  const [only, second] = [additionalProperties, ...Object.values(patternProperties ?? {})].filter(isSchema);
  return second ? {} : only;
}

/** Each shape that a value of `schema` may have. "An address or null" has two. */
export function shapesOf(schema: unknown, root: FieldSchema): Shape[] {
  let budget = MAX_SHAPES;
  function expand(part: unknown): Shape[] {
    if (--budget < 0 || !isSchema(part)) return [{}];
    const { $ref, allOf, anyOf, oneOf, type, nullable, ...own } = part;
    const branches = listOf(oneOf ?? anyOf);
    const types = type === undefined ? [] : [type].flat();
    const factors = listOf(allOf).map(expand);
    if ($ref) factors.push(expand(referenced(root, asText($ref))));
    if (types.length > 0) factors.push(types.map((type) => ({ type })));
    const hasBranches = branches.some(decidesLook);
    if (hasBranches) factors.push(branches.flatMap(expand));
    // A shape's title tells it from the others. That of the field, or of a whole union, does not.
    if (part === schema || hasBranches || factors.some((shapes) => shapes.length > 1)) delete own.title;
    const shapes = [...factors, [own]].reduce(combine);
    return nullable === true ? [...shapes, { type: "null" }] : shapes;
  }
  function combine(firsts: Shape[], seconds: Shape[]): Shape[] {
    budget -= firsts.length * seconds.length - 1;
    return budget < 0 ? [{}] : firsts.flatMap((first) => seconds.flatMap((second) => merged(first, second)));
  }
  const shapes = expand(schema);
  return budget < 0 || shapes.length === 0 ? [{}] : shapes.map(withImpliedType);
}

/** A branch such as `{ required: ["a"] }` only adds a rule. */
const decidesLook = (branch: unknown) =>
  isObject(branch) &&
  ["type", "const", "enum", "properties", "$ref", "allOf", "anyOf", "oneOf"].some((key) => key in branch);

/** What satisfies both, or nothing if their types differ. */
function merged(first: Shape, second: Shape): Shape[] {
  const bothNumeric = [first.type, second.type].every((type) => type === "number" || type === "integer");
  if (first.type && second.type && first.type !== second.type && !bothNumeric) return [];
  const shape = { ...first, ...second, required: [...listOf(first.required), ...listOf(second.required)] };
  if (first.properties && second.properties) {
    const narrowed = Object.entries(second.properties).map(([name, property]) => {
      const earlier = Object.hasOwn(first.properties as object, name) && first.properties?.[name];
      return [name, earlier ? { title: earlier.title, allOf: [earlier, property] } : property];
    });
    shape.properties = { ...first.properties, ...Object.fromEntries(narrowed) };
  }
  return [shape];
}

function withImpliedType(shape: Shape): Shape {
  if (shape.type) return shape;
  if (shape.const === null) return { ...shape, type: "null" };
  if (shape.properties) return { ...shape, type: "object" };
  return shape.items || shape.prefixItems ? { ...shape, type: "array" } : shape;
}

/** The values that the shapes allow, if they list them, in any of the ways the protocol has of giving titles. */
export function choicesOf(shapes: Shape[]): Choice[] | undefined {
  const choices = shapes.map(listedValues);
  if (!choices.every((values) => values !== undefined)) return undefined;
  const all = choices.flat();
  return all.some(({ value }) => hasRoundedNumber(value)) ? undefined : all;
}

function listedValues(shape: Shape): Choice[] | undefined {
  if (shape.type === "null") return [{ value: null, title: "null" }];
  if (shape.const !== undefined) return [{ value: shape.const, title: nameOf(shape.title ?? shape.const) }];
  if (Array.isArray(shape.enum)) {
    return shape.enum.map((value, index) => ({ value, title: nameOf(shape.enumNames?.[index] ?? value) }));
  }
  if (shape.type !== "boolean") return undefined;
  return [true, false].map((value) => ({ value, title: value ? "Yes" : "No" }));
}

const nameOf = (value: unknown) => asText(value) || JSON.stringify(value);

/** Whether a control for `shape` can show `value`. */
export function fits(shape: Shape, value: unknown): boolean {
  if (shape.type === "number" || shape.type === "integer")
    return typeof value === "number" || isExactNumber(value);
  if (shape.type === "array") return Array.isArray(value);
  if (shape.type === "null") return value === null;
  return shape.type === "object" ? isObject(value) : typeof value === shape.type;
}

/** The property whose one possible value tells an object from the others of a union, as `kind: "card"` does. */
export function tagOf({ properties }: Shape): { name: string; value: unknown } | undefined {
  for (const [name, property] of Object.entries(properties ?? {})) {
    const values = property?.const === undefined ? listOf(property?.enum) : [property.const];
    if (values.length === 1) return { name, value: values[0] };
  }
}
