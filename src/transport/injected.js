/** @typedef {(value: unknown) => void} Handler */

/**
 * A handler that calls the app's `earlier` one first. Wasm must not hold that, since it may name the transport.
 * @type {(earlier: Handler, onThrown: Handler, ours: Handler) => Handler}
 */
export const after = (earlier, onThrown, ours) => (value) => {
  try {
    earlier(value);
  } catch (thrown) {
    onThrown(thrown);
  }
  ours(value);
};
