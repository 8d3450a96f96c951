/**
 * A bit for each key, chosen as `Subschema::get_even_null` chooses it.
 * @type {(holder: object) => number}
 */
export const keyBits = (holder) =>
  Object.keys(holder).reduce((bits, key) => bits | (1 << (key.length + key.charCodeAt(0))), 0);
