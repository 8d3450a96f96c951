// The record of a conversation. The screen, the stored copy and the model's history are all made from it.
import { type Signal, signal } from "@preact/signals";
import type { ContentBlock, GetPromptResult, ReadResourceResult } from "mcp-wasm-client";
import type { ReplyEnding } from "mcp-wasm-client/host";
import type { Call } from "./calls.js";

/** What an MCP App wants the model to know. */
export interface AppState {
  server: string;
  /** JSON. */
  report: string;
}

/** A resource or a prompt, as it was when the user chose it. */
export interface ServerItem {
  server: string;
  /** Its URI or its name. */
  title: string;
  result: Pick<ReadResourceResult, "contents"> | Pick<GetPromptResult, "messages">;
}

export const blocksOf = ({ result }: ServerItem): ContentBlock[] =>
  "messages" in result
    ? result.messages.map(({ content }) => content)
    : result.contents.map((resource) => ({ type: "resource", resource }));

export type Attachment = AppState | ServerItem;

/** How the model is given less of an entry than the record has. */
interface Reductions {
  /** Whether its results or items are given as brief text. */
  shortened?: boolean;
  /** Whether it is given as text, because the API refused an image in it. */
  withoutMedia?: boolean;
}

export const isRetold = ({ shortened, withoutMedia }: Reductions) => shortened || withoutMedia;

export interface UserMessage extends Reductions {
  kind: "user";
  text: string;
  appStates: AppState[];
  /** Release 0.2.0 stored none. */
  items?: ServerItem[];
}

export const attachmentsOf = ({ appStates, items = [] }: UserMessage): Attachment[] => [
  ...items,
  ...appStates,
];

export const userMessage = (text: string, attachments: Attachment[]): UserMessage => ({
  kind: "user",
  text,
  appStates: attachments.filter((attachment) => "report" in attachment),
  items: attachments.filter((attachment) => "result" in attachment),
});

export type Ending = Exclude<ReplyEnding, "stop-sequence"> | "stopped" | "empty";

/** One answer of the model, with the calls that it made. */
export interface Reply extends Reductions {
  kind: "reply";
  text: Signal<string>;
  /** Unset while it streams. */
  ending: Signal<Ending | undefined>;
  calls: Signal<Call[]>;
  /** The reply and its results in the format of the API that gave it. Without this, it is retold as text. */
  native?: { api: string; revision: number; messages: unknown[] };
}

/** For the user alone. */
export interface Note {
  kind: "note";
  message: string;
}

export type Entry = UserMessage | Reply | Note;

/** What a turn is waiting for. `until` is when that wait ends, in milliseconds since 1970. */
export interface Activity {
  label: string;
  until?: number;
}

export interface Turn {
  activity: Signal<Activity>;
  stop(): void;
  /** Resolves once it is over, and saved. */
  ended: Promise<void>;
}

/** Why a turn ended early. `refused` means that sending less may help. */
export interface Failure {
  message: string;
  refused: boolean;
}

export interface Conversation {
  id: Signal<string>;
  entries: Signal<Entry[]>;
  /** True until its first message. */
  isNew: Signal<boolean>;
  /** The turn that this tab is running. */
  turn: Signal<Turn | undefined>;
  /** Whether another tab is running a turn. */
  isBusyElsewhere: Signal<boolean>;
  failure: Signal<Failure | undefined>;
  /** The model, the tools and the instructions of the last request. */
  prefix: string;
  /** Goes up when the prefix or an earlier message changes, which makes the thinking so far unusable. */
  revision: number;
  /** Whether the model searches for tools. Once on it stays on, so that the list stays the same. */
  searches: boolean;
  /** The position of the first entry that the model is given. */
  firstTold: number;
  /** When the stored copy that this one came from was written. */
  basedOn?: number;
}

// `crypto.randomUUID` is missing on a plain HTTP page.
export const randomId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

export const newConversation = (): Conversation => ({
  id: signal(randomId()),
  entries: signal([]),
  isNew: signal(true),
  turn: signal(undefined),
  isBusyElsewhere: signal(false),
  failure: signal(undefined),
  prefix: "",
  revision: 0,
  searches: false,
  firstTold: 0,
});

export const newReply = (): Reply => ({
  kind: "reply",
  text: signal(""),
  ending: signal(undefined),
  calls: signal([]),
});

export function append({ entries }: Conversation, entry: Entry) {
  entries.value = [...entries.value, entry];
}

export const note = (conversation: Conversation, message: string) =>
  append(conversation, { kind: "note", message });

export function remove({ entries }: Conversation, entry: Entry) {
  entries.value = entries.value.filter((other) => other !== entry);
}

export const repliesIn = ({ entries }: Conversation) =>
  entries.value.filter((entry) => entry.kind === "reply");

export const callsIn = (conversation: Conversation) =>
  repliesIn(conversation).flatMap(({ calls }) => calls.value);

export const isBusy = ({ turn, isBusyElsewhere }: Conversation) =>
  turn.value !== undefined || isBusyElsewhere.value;

export const lastSaid = ({ entries }: Conversation) =>
  entries.value.findLast((entry) => entry.kind !== "note");

/** Whether the model has yet to give its last word. */
export function isUnanswered(conversation: Conversation): boolean {
  const last = lastSaid(conversation);
  if (last?.kind !== "reply") return last !== undefined;
  return last.ending.value !== "complete" || last.calls.value.length > 0;
}
