// The index that check/union.rs keeps for a union. A tag is a plain value that an alternative demands, by `const`
// or `enum`, of one property or (where the key is undefined) of the value itself.

/**
 * @typedef {object} Column The tags under one key.
 * @property {string | undefined} key
 * @property {Map<unknown, [first: number, last: number]>} spans The alternatives that have each tag.
 * @property {number[]} nextUntagged For each alternative, the first from there on that has no tag here.
 */
/** @typedef {{ columns: Map<string | undefined, Column>, best?: Column }} Tags */

/** @type {() => Tags} */
export const newTags = () => ({ columns: new Map() });

/**
 * Alternatives come in descending order. Returns the steps taken.
 * @type {(tags: Tags, alternative: number, key: string | undefined, choices: import("./walk.js").Choices) => number}
 */
export function addTag(tags, alternative, key, { plain, nested }) {
  if (nested.size > 0 || plain.size > 64) return 1;
  /** @type {Column} */
  const column = tags.columns.get(key) ?? { key, spans: new Map(), nextUntagged: [] };
  const { spans, nextUntagged } = column;
  tags.columns.set(key, column);
  nextUntagged[alternative] = nextUntagged[alternative + 1] ?? alternative + 1;
  for (const tag of plain) spans.set(tag, [alternative, spans.get(tag)?.[1] ?? alternative]);
  if (spans.size > (tags.best?.spans.size ?? 0)) tags.best = column;
  return 8 * plain.size;
}

/**
 * The first alternative, from `from` on, that the value's tag does not rule out. It may be one past the last.
 * @type {(stack: unknown[], slot: number, tags: Tags, from: number) => number}
 */
export function nextAlternative(stack, slot, { best }, from) {
  if (!best) return from;
  let tag = stack[slot];
  try {
    if (best.key !== undefined) {
      const isMember =
        !Array.isArray(tag) && typeof tag === "object" && {}.propertyIsEnumerable.call(tag, best.key);
      tag = isMember ? /** @type {Record<string, unknown>} */ (tag)[best.key] : undefined;
    }
  } catch {
    return from;
  }
  // A nullable subschema accepts null whatever its tags are, and an object may be an exact number.
  if (tag === undefined || (typeof tag === "object" && !Array.isArray(tag))) return from;
  const untagged = best.nextUntagged[from] ?? from;
  const span = best.spans.get(tag);
  return span && from <= span[1] ? Math.min(untagged, Math.max(from, span[0])) : untagged;
}
