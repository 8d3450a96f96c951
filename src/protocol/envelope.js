import { parse, parseExactly } from "../js/exact_numbers.js";

// An object literal has its shape ready, and is several times faster than adding fields one by one.

/** @type {(id: number, method: string, params: object) => object} */
export const requestEnvelope = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });

/**
 * A copy of `params` whose `_meta` has the client's entries under the app's own. A token of 0 is left out.
 * @type {(params: { _meta?: object }, ours: object | undefined, token: number) => object}
 */
export function withMeta(params, ours, token) {
  /** @type {Record<string, unknown>} */
  const _meta = params._meta ? { ...ours, ...params._meta } : { ...ours };
  if (token) _meta.progressToken = token;
  const copy = { ...params };
  copy._meta = _meta;
  return copy;
}

/**
 * An id must be sent back as it came, even one such as 1e400, which has few digits and is no double.
 * @type {(text: string) => unknown}
 */
export function parseMessage(text) {
  const parsed = /** @type {{ id?: unknown } | null} */ (parse(text));
  return parsed?.id === Infinity ? parseExactly(text) : parsed;
}
