import { load, wasm } from "./wasm/client.js";

/** One way in which a value fails its schema. */
export interface ValidationIssue {
  /** A JSON Pointer to the part of the value; `""` is the value itself. */
  path: string;
  /** What that part must be, such as "must be at least 1". */
  message: string;
}

/** Options of {@link validate}. */
export interface ValidateOptions {
  /** Check the formats `email`, `uri`, `date` and `date-time`, as is done for the answer to a form. */
  formats?: boolean;
}

/**
 * Checks a value against a JSON Schema, 2020-12 or draft-07. Gives up to 100 issues, and none if it is valid.
 *
 * Rejects with an `McpError`: `unsupported` for another dialect, `validation` for a malformed schema or a
 * `$ref` that leads outside it, and `limit` if the check would take too much work.
 *
 * No document is fetched. A schema that is slightly wrong is read as meant: OpenAPI's `nullable`, `[]` or `null` for
 * an empty object, `{}` for an empty list, and the keywords of older drafts. Patterns run without backtracking. One
 * that needs the engine's own `RegExp`, as a backreference does, runs only if its worst case fits the work that is
 * left.
 *
 * A check may take 10 million steps and 32 more for each byte of the value, 10 seconds, and 8,192 subschemas in
 * progress. A schema may have 16 MB, 100,000 subschemas, 2,048 levels, URIs of 2,048 characters, and 100,000
 * characters of patterns with groups 64 deep.
 */
export async function validate(
  schema: object | boolean,
  value: unknown,
  options?: ValidateOptions,
): Promise<ValidationIssue[]> {
  await load();
  return wasm.validate(schema, value, options) as ValidationIssue[];
}

/** For the host, which checks many calls against one schema. */
export async function compile(schema: object): Promise<{ validate(value: unknown): unknown }> {
  await load();
  return new wasm.CompiledSchema(schema);
}
