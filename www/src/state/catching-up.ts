// Bringing a conversation up to date with what this page before a reload, or another tab, has stored.
import { loadConversation, saveConversation } from "./archive.js";
import { type Call, isDone } from "./calls.js";
import { type Conversation, callsIn, repliesIn } from "./conversation.js";
import { callDirectly, isResumable } from "./direct-calls.js";
import { startTurn, type TurnContext } from "./turn.js";
import { afterTurn, checkingTurn } from "./turn-lock.js";

/**
 * Resolves to whether it is stored. Only the tab that opens it takes up its tasks: one that was looking on leaves
 * them to the tab that is being reloaded, which has their session.
 */
export function catchUp(conversation: Conversation, { resumesTasks = false } = {}): Promise<boolean> {
  const { id, isBusyElsewhere } = conversation;
  return checkingTurn(id.value, async (isRunning) => {
    const isStored = await loadConversation(conversation);
    if (conversation.turn.value) return true;
    if (isRunning && !isBusyElsewhere.value) afterTurn(id.value, () => void catchUp(conversation));
    isBusyElsewhere.value = isRunning;
    if (!isRunning) endInterrupted(conversation, resumesTasks);
    return isStored === true;
  });
}

/** Whatever was under way ended when its page did, but for a task. */
function endInterrupted(conversation: Conversation, resumesTasks: boolean) {
  for (const { ending } of repliesIn(conversation)) ending.value ??= "broken";
  const unfinished = callsIn(conversation).filter((call) => !isDone(call));
  const tasks = unfinished.filter(({ state }) => resumesTasks && isResumable(state.value));
  for (const call of unfinished) if (!tasks.includes(call)) endCall(call);
  if (tasks.length > 0) startTurn(conversation, (context) => followTasks(context, tasks));
}

async function followTasks({ conversation, signal }: TurnContext, tasks: Call[]) {
  function stop() {
    for (const call of tasks) call.state.value.cancel();
  }
  const followed = tasks.map((call) =>
    callDirectly(call, () => isDone(call) && saveConversation(conversation)),
  );
  if (signal.aborted) stop();
  signal.addEventListener("abort", stop);
  await Promise.all(followed);
}

function endCall(call: Call) {
  if (call.sent) call.failure = "The page was closed while this ran. It may have had its effect.";
  call.state.value = { ...call.state.value, status: "done", outcome: call.sent ? "failed" : "cancelled" };
}
