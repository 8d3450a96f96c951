// Tool calls as cards show them.
import { type Signal, signal } from "@preact/signals";
import type { CallState } from "mcp-wasm-client/host";

export interface Call {
  state: Signal<CallState>;
  /** Milliseconds of running, once done. */
  elapsed?: number;
  stop(): void;
}

/** An `onCall` listener that reports each new call once, and then keeps it up to date. */
export function trackCalls(stop: () => void, onNew: (call: Call) => void) {
  const calls = new Map<string, Call & { started?: number }>();
  return (state: CallState) => {
    let call = calls.get(state.id);
    if (!call) {
      call = { state: signal(state), stop };
      calls.set(state.id, call);
      onNew(call);
    }
    if (state.status === "running") call.started ??= performance.now();
    if (state.status === "done" && call.started) call.elapsed = performance.now() - call.started;
    call.state.value = state;
  };
}
