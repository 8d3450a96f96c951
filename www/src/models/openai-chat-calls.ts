// Joins the pieces of streamed tool calls. Compatible servers leave out `index` or `id`, or repeat them.
import { readableJson } from "mcp-wasm-client/ui";
import { tryParse } from "../text.js";

export interface CallPiece {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null };
  /** Where Gemini's compatible API puts a signature that it wants back. */
  extra_content?: unknown;
}

interface JoinedCall extends Pick<CallPiece, "index" | "id" | "extra_content"> {
  name: string;
  text: string;
  /** The last piece, while each has begun with the one before: some servers send all the text so far. */
  snapshot?: string;
  /** Arguments that came as an object. Their text would pass a rounded integer off as the model's own. */
  parsed?: object;
}

const NO_ARGUMENTS = "{}";

const isWhole = (text: string) => text.trimEnd().endsWith("}") && tryParse(text) !== undefined;

function textOf({ function: part }: CallPiece): string {
  const written = part?.arguments ?? "";
  return typeof written === "string" ? written : JSON.stringify(written);
}

/** The call that `piece` belongs to, unless it starts another. */
function latestFor(piece: CallPiece, calls: JoinedCall[]): JoinedCall | undefined {
  const candidates = piece.index == null ? calls : calls.filter(({ index }) => index === piece.index);
  return candidates.findLast(({ id }) => id && id === piece.id) ?? candidates.at(-1);
}

/** A name may come in pieces too, after the one with the id and before any arguments. */
const continuesName = (piece: CallPiece, call: JoinedCall) =>
  Boolean(call.id) && !piece.id && !call.text && piece.function?.name !== call.name;

/** Whether the labels of `piece` leave no doubt that it is about `call`. */
const isAbout = (piece: CallPiece, call: JoinedCall) =>
  piece.id ? piece.id === call.id : !piece.function?.name;

function startsAnother(piece: CallPiece, call: JoinedCall): boolean {
  const name = piece.function?.name;
  if (name && call.name && name !== call.name) return !continuesName(piece, call);
  if (name && piece.id && call.id && piece.id !== call.id) return true;
  const text = textOf(piece);
  // Some servers open or close a call with empty arguments.
  if (isAbout(piece, call) && [text, call.text].includes(NO_ARGUMENTS)) return false;
  if (!text.trimStart().startsWith("{") || !isWhole(call.text)) return false;
  // Some send a finished call once more, and it must not run twice.
  return text !== call.text || Boolean(piece.id && piece.id !== call.id);
}

function addArguments(call: JoinedCall, piece: CallPiece) {
  const text = textOf(piece);
  const addsNothing = (text === NO_ARGUMENTS || text === call.text) && isWhole(call.text);
  if (!text || addsNothing) return;
  if (call.text === NO_ARGUMENTS && text.trim()) Object.assign(call, { text: "", snapshot: "" });
  call.text += text;
  call.snapshot = call.snapshot !== undefined && text.startsWith(call.snapshot) ? text : undefined;
  if (call.snapshot && isWhole(call.snapshot)) call.text = call.snapshot;
  const written = piece.function?.arguments;
  call.parsed = written instanceof Object ? written : undefined;
}

/** LocalAI sends one call under several indexes. */
const isCopy = (call: JoinedCall, earlier: JoinedCall) =>
  Boolean(call.id) && call.id === earlier.id && call.name === earlier.name && call.text === earlier.text;

export function joinCalls(pieces: CallPiece[]) {
  const calls: JoinedCall[] = [];
  for (const piece of pieces) {
    const name = piece.function?.name;
    let call = latestFor(piece, calls);
    if (!call || startsAnother(piece, call)) {
      call = { index: piece.index, name: name || call?.name || "", text: "", snapshot: "" };
      calls.push(call);
    }
    if (name && name !== call.name) call.name += name;
    call.id ||= piece.id;
    call.extra_content ??= piece.extra_content;
    addArguments(call, piece);
  }
  const distinct = calls.filter((call, at) => !calls.slice(0, at).some((earlier) => isCopy(call, earlier)));
  const taken = new Set<string>();
  return distinct.map(({ id: given, name, text, parsed, extra_content }, position) => {
    const id = given && !taken.has(given) ? given : `${given || "call"}_${position}`;
    taken.add(id);
    return { id, type: "function", function: { name, arguments: parsed ?? text }, extra_content };
  });
}

type Call = ReturnType<typeof joinCalls>[number];

export const hasWholeArguments = ({ function: { arguments: written } }: Call) =>
  typeof written !== "string" || isWhole(written);

/** Servers parse the arguments in a history, and would refuse every later request for a call that has no object. */
export function forHistory(call: Call) {
  const written = hasWholeArguments(call) ? call.function.arguments : NO_ARGUMENTS;
  const text = typeof written === "string" ? written : readableJson(written);
  return { ...call, function: { ...call.function, arguments: text } };
}
