/** @type {(key: string, value: unknown, context?: { source?: string }) => unknown} */
function keepDigits(_, value, context) {
  if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value;
  if (!context?.source) throw new RangeError("This runtime cannot send an integer beyond 2^53");
  return Reflect.get(JSON, "rawJSON")(context.source);
}

/**
 * `JSON.parse`, except that an integer which a number cannot hold keeps its digits, to be sent.
 * @type {(json: string) => unknown}
 */
export const parseExactly = (json) => JSON.parse(json, /\d{16}/.test(json) ? keepDigits : undefined);
