// Walks over a whole payload, for the numbers that a double cannot hold.

const json = /** @type {JSON & { rawJSON(text: string): unknown, isRawJSON?(value: unknown): boolean }} */ (
  JSON
);

/** @type {(value: unknown) => boolean} */
const isBeyondSafe = (value) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;

/**
 * A number such as 6.022e23 is a measure, and says by its form that it is not exact.
 * @type {(value: unknown) => boolean}
 */
function isMeasure(value) {
  if (typeof value !== "number" || !Number.isFinite(value)) return false;
  return Math.abs(value) >= 1e21 && Number(value.toPrecision(15)) === value;
}

/** @type {(value: unknown) => boolean} */
export const mayBeRounded = (value) => isBeyondSafe(value) && !isMeasure(value);

/** @type {(value: unknown) => boolean} */
export const isExactNumber = (value) => json.isRawJSON?.(value) ?? false;

/** @type {(text: string) => unknown} */
export function parseExactly(text) {
  if (!/\d{16}|\de/i.test(text)) return JSON.parse(text);
  /** @type {(key: string, value: unknown, context?: { source: string }) => unknown} */
  const keepDigits = (_, value, context) => {
    if (!isBeyondSafe(value)) return value;
    if (isMeasure(value) && !/[\d.]{17}/.test(context?.source ?? "")) return value;
    if (context) return json.rawJSON(context.source);
    throw new RangeError("This runtime cannot send an integer beyond 2^53");
  };
  return JSON.parse(text, keepDigits);
}

/** @type {(value: unknown, test: (leaf: unknown) => boolean) => boolean} */
function hasLeaf(value, test) {
  if (typeof value !== "object" || value === null || isExactNumber(value)) return test(value);
  if (Array.isArray(value)) return value.some((item) => hasLeaf(item, test));
  const members = /** @type {Record<string, unknown>} */ (value);
  for (const key in members) if (test(key) || hasLeaf(members[key], test)) return true;
  return false;
}

/** @type {(value: unknown) => boolean} */
export const isDamaged = (value) =>
  hasLeaf(value, (leaf) => (typeof leaf === "string" ? /\p{Surrogate}/u.test(leaf) : mayBeRounded(leaf)));

/** @type {(value: unknown) => unknown} */
export function withRoundingTold(value) {
  if (!hasLeaf(value, mayBeRounded)) return value;
  /** @type {(key: string, member: unknown) => unknown} */
  const tell = (_, member) =>
    mayBeRounded(member) ? `[about ${Number(member).toPrecision(12)}; its exact digits were lost]` : member;
  return JSON.parse(JSON.stringify(value, tell));
}
