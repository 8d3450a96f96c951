// Making the model's history smaller, for an API that refuses it. The record keeps everything, so it can be undone.
import { type Conversation, isRetold, note } from "./conversation.js";

const reducibleIn = ({ entries }: Conversation) =>
  entries.value.flatMap((entry) =>
    entry.kind === "reply" || (entry.kind === "user" && entry.items?.length) ? [entry] : [],
  );

const isWhole = (conversation: Conversation) => reducibleIn(conversation).some(({ shortened }) => !shortened);

/** The positions of the user's messages that the model is still given. */
const toldMessages = ({ entries, firstTold }: Conversation) =>
  entries.value.flatMap(({ kind }, index) => (kind === "user" && index >= firstTold ? [index] : []));

export const canShrink = (conversation: Conversation) =>
  isWhole(conversation) || toldMessages(conversation).length > 1;

/** First all goes that an API could object to: images, thinking, signatures and long results. Then the older half. */
export function shrink(conversation: Conversation) {
  conversation.revision++;
  if (isWhole(conversation)) {
    for (const entry of reducibleIn(conversation)) entry.shortened = true;
    return note(conversation, "The model is now given the above as text, with results shortened.");
  }
  const told = toldMessages(conversation);
  conversation.firstTold = told[told.length >> 1] ?? conversation.firstTold;
  note(conversation, "The model is no longer given the older half of the above.");
}

export const isShrunk = (conversation: Conversation) =>
  reducibleIn(conversation).some(isRetold) || conversation.firstTold > 0;

export function unshrink(conversation: Conversation) {
  conversation.revision++;
  conversation.firstTold = 0;
  for (const entry of reducibleIn(conversation)) entry.shortened = entry.withoutMedia = undefined;
  note(conversation, "The model is given all of the above again.");
}
