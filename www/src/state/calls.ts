// Tool calls as cards show them.
import { type Signal, signal } from "@preact/signals";
import type { CallToolResult, McpError } from "mcp-wasm-client";
import type { CallState } from "mcp-wasm-client/host";
import { explain } from "../failures.js";

const NOT_LET_IN = "The server refused this call. Sign in on its card, or check its key.";

/** The host reports nothing of a call that is `waiting` for its server. */
export type CardState = Omit<CallState, "status"> & { status: CallState["status"] | "waiting" };

export interface Call {
  state: Signal<CardState>;
  /** Whether it went to its server, and so may have had an effect. */
  sent: boolean;
  /** When it was sent, by this page's clock. */
  sentAt?: number;
  /** Milliseconds of running, once done. */
  elapsed?: number;
  /** What went wrong, in words for the user. */
  failure?: string;
  /** Whether the user said no to something that it asked for on the way. */
  declined?: boolean;
  /** Stops the model's turn, if it is part of one. */
  stopTurn?(): void;
}

export const isDone = (call: Call) => call.state.value.status === "done";

/** The calls that this tab's host has under way, from any conversation and from Explore. */
export const runningCalls = signal<readonly Call[]>([]);

export const findRunning = (server: string, id: string | undefined) =>
  runningCalls.value.findLast(({ state }) => state.value.server === server && state.value.id === id);

export function markDeclined(call: Call | undefined) {
  if (call) call.declined = true;
}

/** A result that misses its schema comes inside the error. */
const resultIn = (error: McpError | undefined): CallToolResult | undefined =>
  error?.kind === "validation" ? Object(error.data).result : undefined;

/** Brings `call` up to date with what the host reports. */
export function updateCall(call: Call, state: CardState) {
  const { status, error } = state;
  if (status === "running" && !call.sent) Object.assign(call, { sent: true, sentAt: performance.now() });
  if (status === "done" && call.sentAt) call.elapsed = performance.now() - call.sentAt;
  if (error) call.failure = error.kind === "auth" ? NOT_LET_IN : explain(error);
  const hasMoved = status !== call.state.peek().status || !runningCalls.peek().includes(call);
  // A spread leaves out `cancel`, which is not enumerable.
  call.state.value = { ...state, cancel: state.cancel, result: state.result ?? resultIn(error) };
  if (!hasMoved) return;
  const others = runningCalls.peek().filter((other) => other !== call);
  runningCalls.value = status === "done" ? others : [...others, call];
}

/** The calls that a script made, or without one those that the model made itself. */
export const madeBy = (calls: Call[], script?: Call) =>
  calls.filter(({ state }) => state.peek().parent === script?.state.peek().id);
