// Asking the user whether a tool may run, or a skill be loaded.
import { approveTool, type PendingCall, type PendingCallContext } from "mcp-wasm-client/ui";
import { runningTurn } from "./running-turn.js";

export function askApproval(call: PendingCall, context: PendingCallContext) {
  // An app's call is no part of the model's turn.
  const onStop = context.origin === "app" ? undefined : () => runningTurn.value?.abort();
  return approveTool(call, { ...context, onStop });
}
