// Asking the user whether a tool may run, or a skill be loaded.
import { approveTool, type PendingCall, type PendingCallContext } from "mcp-wasm-client/ui";
import { type Call, markDeclined } from "./calls.js";

/** `call` is the one that waits for the answer. An app's call has no card, and is no part of a turn. */
export async function askApproval(request: PendingCall, context: PendingCallContext, call?: Call) {
  const answer = await approveTool(request, { ...context, onStop: call?.stopTurn });
  if (!answer) markDeclined(call);
  return answer;
}
