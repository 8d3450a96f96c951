import { offerCode } from "mcp-wasm-client/code";
import { hostOf, turnOf } from "../host/support.mjs";

/** A host with the offer. `run` and `types` act as the model, and mark an error with FAILED. */
export async function withCode(t, servers, { limits, ...options } = {}) {
  const started = await hostOf(t, servers, options);
  const offer = await offerCode(started.host, { limits });
  async function call(name, input, callOptions) {
    const turn = turnOf("anthropic", [[name, input]]);
    const [{ content }] = await started.host.runToolCalls("anthropic", turn, callOptions);
    const text = content[0].content.map((block) => block.text).join("\n");
    return content[0].is_error ? `FAILED ${text}` : text;
  }
  return {
    ...started,
    offer,
    call,
    run: (code, callOptions) => call("code__run", { code }, callOptions),
    types: (query) => call("code__types", { query }),
  };
}

/** A server of the app's own, from each function's `execute`. */
export const functionsOf = (executes) => ({
  functions: Object.fromEntries(Object.entries(executes).map(([name, execute]) => [name, { execute }])),
});

/** Never answers. `started` and `stopped` resolve when a call begins, and when it is cancelled. */
export function hanging() {
  const [started, stopped] = [Promise.withResolvers(), Promise.withResolvers()];
  function execute(_, { signal }) {
    signal.addEventListener("abort", stopped.resolve);
    started.resolve();
    return new Promise(() => {});
  }
  return { execute, started: started.promise, stopped: stopped.promise };
}
