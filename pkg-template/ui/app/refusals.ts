import { McpError } from "../../../src/js/error.js";

const MAX_REFUSALS = 3;

/**
 * Dialogs are modal, so an app that kept asking would lock the user out of the page. After a few refusals in a
 * row, the returned function withdraws the app's waiting requests and runs no more.
 */
export function limitRefusals() {
  const silenced = new AbortController();
  let refusals = 0;
  return async <Result>(signal: AbortSignal, request: (signal: AbortSignal) => Promise<Result>) => {
    silenced.signal.throwIfAborted();
    try {
      const result = await request(AbortSignal.any([signal, silenced.signal]));
      refusals = 0;
      return result;
    } catch (error) {
      if (error instanceof McpError && error.kind === "denied" && ++refusals === MAX_REFUSALS) {
        silenced.abort(
          new McpError("denied", `Refused ${MAX_REFUSALS} times in a row, this app may ask no more.`),
        );
      }
      throw error;
    }
  };
}
