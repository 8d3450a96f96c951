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
