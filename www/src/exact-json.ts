// JSON with integers beyond 2^53, which a number cannot hold. Where their digits are known, they are raw JSON.

const json = JSON as typeof JSON & { rawJSON(text: string): object };

/** Whether `value` may have lost digits when it was parsed. */
export const mayBeRounded = (value: unknown): value is number =>
  Number.isInteger(value) && !Number.isSafeInteger(value);

/** `JSON.stringify`, with `replaceRounded` choosing what is written for a number that may have lost digits. */
export function stringifyWith(value: unknown, replaceRounded: (value: number) => unknown, indent?: number) {
  function replace(_key: string, item: unknown) {
    if (typeof item === "bigint") return json.rawJSON(`${item}`);
    return mayBeRounded(item) ? replaceRounded(item) : item;
  }
  return JSON.stringify(value, replace, indent);
}

/** Keeps every digit of an integer. */
export const parseExact = (text: string): unknown =>
  JSON.parse(text, (_key, value, { source = "" } = {}) =>
    mayBeRounded(value) && /^-?\d+$/.test(source) ? json.rawJSON(source) : value,
  );

/** A rounded number gets an exponent, so that `parseExact` does not take its digits for true ones. */
export const stringifyExact = (value: unknown): string =>
  stringifyWith(value, (rounded) => json.rawJSON(rounded.toExponential()));

/** Undefined for text that is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}
