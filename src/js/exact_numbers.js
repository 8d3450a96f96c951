// JSON whose numbers keep their digits, where a double would change them.

const json = /** @type {{ rawJSON?(text: string): unknown, isRawJSON?(value: unknown): boolean }} */ (JSON);

/** Set by `toJSON` where the runtime lacks `JSON.rawJSON`, so that `stringify` knows to write again. */
let wasQuoted = false;

/** A number that knows its digits. Arithmetic sees the nearest double. */
export class ExactNumber extends Number {
  /** @param {string} digits A number in JSON's syntax. */
  constructor(digits) {
    super(digits);
    // Named as `JSON.rawJSON` names it, so that the two are read alike.
    Object.defineProperty(this, "rawJSON", { value: digits });
    Object.defineProperty(this, Symbol.for("nodejs.util.inspect.custom"), { value: () => digits });
  }

  /**
   * @override
   * @param {number} [radix]
   * @returns {string}
   */
  toString(radix = 10) {
    const digits = `${digitsOf(this)}`;
    if (radix === 10) return digits;
    return isInteger(digits) ? BigInt(digits).toString(radix) : super.toString(radix);
  }

  /** @returns {unknown} */
  toJSON() {
    if (json.rawJSON) return json.rawJSON(`${this}`);
    wasQuoted = true;
    return `${this}`;
  }
}

/**
 * The text of an `ExactNumber`, from any copy of this package, or of a `JSON.rawJSON` value.
 * @type {(value: unknown) => string | undefined}
 */
export function digitsOf(value) {
  try {
    const text = /** @type {{ rawJSON?: string } | undefined} */ (value)?.rawJSON;
    if (text && (value instanceof Number || json.isRawJSON?.(value))) return text;
  } catch {}
}

/** @type {(value: unknown) => boolean} */
export const isExactNumber = (value) => digitsOf(value) !== undefined;

/**
 * The nearest double in place of an exact number. Anything else is left as it is.
 * @type {(value: unknown) => unknown}
 */
export const plainOf = (value) => (isExactNumber(value) ? JSON.parse(`${digitsOf(value)}`) : value);

/** @type {(digits: string) => boolean} */
export const isInteger = (digits) => /^-?\d+$/.test(digits);

/** @type {(value: unknown) => boolean} */
export const isBeyondSafe = (value) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;

/**
 * Whether a plain number may have lost digits in someone else's parser. One such as 6.022e23 is a measure.
 * @type {(value: unknown) => boolean}
 */
export function mayBeRounded(value) {
  if (!isBeyondSafe(value)) return false;
  const size = Math.abs(Number(value));
  return size < 1e21 || size === Infinity || Number(size.toPrecision(15)) !== size;
}

/**
 * Whether any key or leaf passes the test.
 * @type {(value: unknown, test: (leaf: unknown) => boolean) => boolean}
 */
export function hasLeaf(value, test) {
  if (typeof value !== "object" || value === null || isExactNumber(value)) return test(value);
  if (Array.isArray(value)) return value.some((item) => hasLeaf(item, test));
  const members = /** @type {Record<string, unknown>} */ (value);
  for (const key in members) if (test(key) || hasLeaf(members[key], test)) return true;
  return false;
}

/** @type {(value: unknown) => boolean} */
export const isDamaged = (value) =>
  hasLeaf(value, (leaf) => (typeof leaf === "string" ? /\p{Surrogate}/u.test(leaf) : mayBeRounded(leaf)));

/** Every integer beyond 2^53 has such a run. Spelt out, it lets the engine skip most of a text. */
const LONG_DIGITS = /\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d/;

/**
 * `JSON.parse`, but an integer that a double would change, in value or in writing, is an `ExactNumber`.
 * @type {(text: string) => unknown}
 */
export function parse(text) {
  const value = JSON.parse(text);
  if (!LONG_DIGITS.test(text) || !mayHaveUnsafeNumber(value)) return value;
  return withDigits(value, text, (digits) => {
    if (digits.length < 16 || !isInteger(digits)) return false;
    return `${Number(digits)}` !== digits || `${BigInt(Number(digits))}` !== digits;
  });
}

/** @type {(value: unknown) => boolean} */
function mayHaveUnsafeNumber(value) {
  try {
    return hasLeaf(value, isBeyondSafe);
  } catch {
    // It nests too deeply to tell, which is for the caller's own limit to refuse.
    return true;
  }
}

/**
 * For text that is to be sent on. Every number beyond 2^53 but a measure is an `ExactNumber`, so that none can be
 * taken for one that another parser has rounded.
 * @type {(text: string) => unknown}
 */
export function parseExactly(text) {
  const value = JSON.parse(text);
  if (!mayHaveUnsafeNumber(value)) return value;
  return withDigits(
    value,
    text,
    (digits) => mayBeRounded(Number(digits)) || (isBeyondSafe(Number(digits)) && /[\d.]{17}/.test(digits)),
  );
}

/**
 * Puts an `ExactNumber` in `value` for each number of its `text` that `keeps` chooses. The text is parsed again with
 * those in quotes, which unlike a reviver's `source` works in every runtime and at any depth.
 * @type {(value: unknown, text: string, keeps: (digits: string) => boolean) => unknown}
 */
export function withDigits(value, text, keeps) {
  let [quoted, copied, isInString] = ["", 0, false];
  for (const { 0: token, index } of text.matchAll(/\\.|"|-?\d[\d.e+-]*/gi)) {
    if (token === '"') isInString = !isInString;
    else if (!isInString && keeps(token)) {
      quoted += `${text.slice(copied, index)}"${token}"`;
      copied = index + token.length;
    }
  }
  if (copied === 0) return value;

  const root = { value };
  /** @typedef {Record<string, unknown>} Members */
  /** @type {[Members, Members][]} */
  const pairs = [[root, { value: JSON.parse(quoted + text.slice(copied)) }]];
  for (const [members, twins] of pairs) {
    for (const key of Object.keys(members)) {
      const [member, twin] = [members[key], twins[key]];
      if (typeof member === "number" && typeof twin === "string") members[key] = new ExactNumber(twin);
      else if (typeof member === "object" && member)
        pairs.push(/** @type {[Members, Members]} */ ([member, twin]));
    }
  }
  return root.value;
}

/**
 * `JSON.stringify`, but an `ExactNumber` is a number even where the runtime lacks `JSON.rawJSON`.
 * @type {(value: unknown, indent?: number) => string}
 */
export function stringify(value, indent) {
  wasQuoted = false;
  const text = JSON.stringify(value, undefined, indent);
  return wasQuoted ? stringifyWith(value, digitsOf, indent) : text;
}

/**
 * `JSON.stringify`, with the number that `spell` gives in place of any part for which it gives one.
 * @type {(value: unknown, spell: (part: unknown) => string | undefined, indent?: number) => string}
 */
export function stringifyWith(value, spell, indent) {
  // Random, so that no string in the value can pass for a number.
  const mark = crypto.getRandomValues(new Uint32Array(4)).join("_");
  /** @type {(this: Record<string, unknown>, key: string, converted: unknown) => unknown} */
  function marked(key, converted) {
    const digits = spell(this[key]);
    return digits && !Number.isNaN(Number(digits)) ? `${mark}:${digits}` : converted;
  }
  return JSON.stringify(value, marked, indent)?.replace(new RegExp(`"${mark}:([^"]+)"`, "g"), "$1");
}

/**
 * For `postMessage`, which would clone an `ExactNumber` as a boxed double: a copy with what `convert` makes of the
 * digits of each. A value that has none is given back as it is.
 * @type {<Value>(value: Value, convert: (digits: string) => unknown) => Value}
 */
export function replaceExactNumbers(value, convert) {
  if (!hasLeaf(value, isExactNumber)) return value;
  /** @type {(part: any) => any} */
  function replace(part) {
    if (isExactNumber(part)) return convert(`${digitsOf(part)}`);
    if (typeof part !== "object" || part === null) return part;
    if (Array.isArray(part)) return part.map(replace);
    return Object.fromEntries(Object.entries(part).map(([key, member]) => [key, replace(member)]));
  }
  return replace(value);
}
