// Checks a value, and finds the field that each issue belongs to.

import { pointerKeys } from "../../../src/js/schema_ref.js";
import { validate } from "../../index.js";
import type { ValidationIssue } from "../../schema.js";
import { withPlainNumbers } from "../exact-json.js";
import type { Fault, Field } from "./parts.js";
import type { FieldSchema } from "./schema.js";

/** A schema that cannot be compiled must not trap the user in the form: the server has the last word. */
export const issuesOf = (schema: object, value: unknown): Promise<ValidationIssue[]> =>
  validate(schema, withPlainNumbers(value), { formats: true }).catch(() => []);

/** Adds to `faults` what `schema` finds wrong with the value of `field`. */
export async function check(field: Field, schema: object, value: unknown, faults: Fault[]) {
  const issues = await issuesOf(schema, value);
  // A field's fault also makes the object around it invalid, which need not be said.
  const isExplained = ({ field: { element } }: Fault) =>
    faults.some((known) => element.contains(known.field.element));
  faults.push(...issues.map((issue) => locate(field, issue)).filter((fault) => !isExplained(fault)));
}

/** A part of `root` as a schema of its own, whose references still lead where they did. */
export function standalone(part: unknown, root: FieldSchema): object {
  const { $schema, ...rest } = root as { $schema?: string };
  const moved = (key: string, value: unknown) =>
    key === "$ref" && typeof value === "string" ? value.replace(/^#(?=\/|$)/, "#/$defs/root") : value;
  return JSON.parse(
    JSON.stringify({ $schema, allOf: [part], $defs: { root: { ...rest, $id: undefined } } }, moved),
  );
}

/** The innermost field on an issue's path gets it, with what is left of the path. */
function locate(outermost: Field, { path, message }: ValidationIssue): Fault {
  const keys = pointerKeys(path).slice(1);
  let field = outermost;
  for (let inner = childOf(field, keys); inner; inner = childOf(field, keys)) {
    field = inner;
    keys.shift();
  }
  const text =
    keys.length > 0 ? `${keys.join(".")} ${message}` : message.charAt(0).toUpperCase() + message.slice(1);
  return { field, message: text.replace(/\.?$/, ".") };
}

const childOf = (field: Field, [key]: string[]) => (key === undefined ? undefined : field.child(key));
