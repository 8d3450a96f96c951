// Calls that the page makes itself: the user's from a form, and those that follow a task after a reload.
import { effect } from "@preact/signals";
import { type Call, type CardState, isDone, updateCall } from "./calls.js";
import { host, servers } from "./servers.js";
import { setups } from "./setups.js";

/** Whether it became a task, which goes on at its server when the page does not. */
export const isResumable = ({ status, taskId, server = "" }: CardState) =>
  status !== "done" && taskId !== undefined && setups.peek().get(server)?.stored !== undefined;

/** The host waits only for a server whose tools it knows. */
const untilStarted = (server: string, signal: AbortSignal) =>
  new Promise<void>((resolve) => {
    signal.addEventListener("abort", () => resolve());
    effect(function () {
      if (servers.value.some(({ name, status }) => name === server && status === "connecting")) return;
      resolve();
      this.dispose();
    });
  });

/** Runs what the card of `call` shows, or follows its task. The card can be stopped from the start. */
export async function callDirectly(call: Call, onChange: () => void) {
  const controller = new AbortController();
  const { signal } = controller;
  const waiting = { ...call.state.peek(), status: "waiting", cancel: () => controller.abort() } as const;
  const { name, origin, parent, server, tool, taskId } = waiting as Required<CardState>;
  function onCall(state: CardState) {
    // A call that fails before its tool is found has none.
    updateCall(call, {
      ...state,
      cancel: state.cancel,
      name,
      origin,
      parent,
      server,
      tool: state.tool ?? tool,
    });
    onChange();
  }
  onCall(waiting);
  await untilStarted(server, signal);
  const request = {
    server,
    name: tool.name,
    arguments: waiting.arguments as Record<string, unknown>,
    taskId,
  };
  await host.callTool(request, { onCall, signal }).catch((error) => {
    if (isDone(call)) return;
    onCall({
      ...waiting,
      status: "done",
      ...(signal.aborted ? { outcome: "cancelled" } : { outcome: "failed", error }),
    });
  });
}
