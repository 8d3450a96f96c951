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

/** @type {(message: { id?: unknown } | null) => boolean} */
const hasRoundedId = (message) => typeof message?.id === "number" && !Number.isSafeInteger(message.id);

/**
 * `JSON.parse`, except that an id which a number cannot hold keeps its digits, to be sent back.
 * @type {(text: string) => unknown}
 */
export function parseMessage(text) {
  const parsed = JSON.parse(text);
  if (!(Array.isArray(parsed) ? parsed.some(hasRoundedId) : hasRoundedId(parsed))) return parsed;
  /** @type {(this: { id?: unknown }, key: string, value: unknown, context?: { source?: string }) => unknown} */
  function keepId(key, value, context) {
    const isId = key === "id" && "jsonrpc" in this && context?.source && hasRoundedId(this);
    return isId ? Reflect.get(JSON, "rawJSON")(context.source) : value;
  }
  return JSON.parse(text, keepId);
}
