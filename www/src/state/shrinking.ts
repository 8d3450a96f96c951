// Making the model's history smaller, for an API that refuses it. The screen keeps everything.
import { append, type Conversation, repliesIn } from "./conversation.js";

const isWhole = (conversation: Conversation) => repliesIn(conversation).some(({ shortened }) => !shortened);

/** The positions of the user's messages that the model is still given. */
const toldMessages = ({ entries, firstTold }: Conversation) =>
  entries.value.flatMap(({ kind }, index) => (kind === "user" && index >= firstTold ? [index] : []));

export const canShrink = (conversation: Conversation) =>
  isWhole(conversation) || toldMessages(conversation).length > 1;

/** First all goes that an API could object to: images, thinking, signatures and long results. Then the older half. */
export function shrink(conversation: Conversation) {
  const note = (message: string) => append(conversation, { kind: "note", message });
  conversation.revision++;
  if (isWhole(conversation)) {
    for (const reply of repliesIn(conversation)) Object.assign(reply, { native: undefined, shortened: true });
    return note("The model is now given the above as text, with results shortened.");
  }
  const told = toldMessages(conversation);
  conversation.firstTold = told[told.length >> 1] ?? conversation.firstTold;
  note("The model is no longer given the older half of the above.");
}
