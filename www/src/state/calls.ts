// Tool calls as cards show them.
import { type Signal, signal } from "@preact/signals";
import type { CallState } from "mcp-wasm-client/host";
import { explain } from "../failures.js";

const NOT_LET_IN = "The server refused this call. Sign in on its card, or check its key.";

export interface Call {
  state: Signal<CallState>;
  /** Whether it went to its server, and so may have had an effect. */
  sent: boolean;
  /** Milliseconds of running, once done. */
  elapsed?: number;
  /** Why there is no result, in words for the user. */
  failure?: string;
}

/** An `onCall` listener that reports each new call once, and then keeps it up to date. */
export function trackCalls(onNew: (call: Call) => void) {
  const calls = new Map<string, Call>();
  const startTimes = new Map<string, number>();
  return (state: CallState) => {
    const known = calls.get(state.id);
    const call = known ?? { state: signal(state), sent: false };
    calls.set(state.id, call);
    if (state.status === "running" && !call.sent) {
      call.sent = true;
      startTimes.set(state.id, performance.now());
    }
    const started = startTimes.get(state.id);
    if (state.status === "done" && started) call.elapsed = performance.now() - started;
    if (state.error) call.failure = state.error.kind === "auth" ? NOT_LET_IN : explain(state.error);
    call.state.value = state;
    if (!known) onNew(call);
  };
}
