/// <reference lib="es2024.string" />
// Most schemas need no repair. This walk finds them far sooner than wasm could, by crossing over for each key.
// It knows only the commonest keywords: for anything else it says no, and leaves the judgement to repair.rs.
// tests/host/schemas.test.mjs checks that the two agree.

/** @typedef {Record<string, unknown>} Schema */

/** @type {Set<unknown>} */
const SCALAR_TYPES = new Set(["string", "number", "integer", "boolean", "null"]);

/**
 * @param {unknown} value
 * @returns {value is Schema}
 */
function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @type {(value: unknown) => boolean} */
const isKey = (value) => typeof value === "string" && /^[\w.-]{1,64}$/.test(value);

/** @type {(value: unknown) => boolean} */
const isText = (value) => typeof value === "string" && value.isWellFormed();

/** @type {(value: unknown) => boolean} */
const isNumber = (value) => typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER;

/** @type {(value: unknown) => boolean} */
const isScalar = (value) => value === null || typeof value === "boolean" || isNumber(value) || isText(value);

/** @type {(value: unknown, test: (item: unknown) => boolean) => boolean} */
const isListOf = (value, test) => Array.isArray(value) && value.length > 0 && value.every(test);

/** @type {(schema: Schema, keyword: string, depth: number) => boolean} */
function hasPlainValue(schema, keyword, depth) {
  const value = schema[keyword];
  switch (keyword) {
    case "type":
      if (value === "object") return "properties" in schema;
      if (value === "array") return "items" in schema;
      return SCALAR_TYPES.has(value);
    case "description":
    case "title":
    case "format":
    case "$schema":
      return isText(value) && /\S/.test(`${value}`);
    case "properties":
      if (!isRecord(value)) return false;
      for (const key in value) if (!isKey(key) || !isPlain(value[key], depth)) return false;
      return true;
    case "required":
      return Array.isArray(value) && value.every(isKey) && new Set(value).size === value.length;
    case "items":
      return isPlain(value, depth);
    case "additionalProperties":
      return typeof value === "boolean";
    case "default":
      return isScalar(value);
    case "minimum":
    case "maximum":
      return isNumber(value);
    // An object with one of these may be at the top, where they are merged away.
    case "enum":
      return schema.type !== "object" && isListOf(value, isScalar);
    case "anyOf":
      return schema.type !== "object" && isListOf(value, (branch) => isPlain(branch, depth));
    default:
      return false;
  }
}

/** @type {(schema: unknown, depth: number) => boolean} */
export function isPlain(schema, depth) {
  if (depth < 1 || !isRecord(schema)) return false;
  let isEmpty = true;
  for (const keyword in schema) {
    if (!hasPlainValue(schema, keyword, depth - 1)) return false;
    isEmpty = false;
  }
  return !isEmpty;
}
