// Joins the pieces of streamed tool calls. Compatible servers leave out `index` or `id`, or repeat them.
import { tryParse } from "../exact-json.js";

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
}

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

function startsAnother(piece: CallPiece, call: JoinedCall): boolean {
  const name = piece.function?.name;
  if (name && call.name && name !== call.name) return true;
  if (name && piece.id && call.id && piece.id !== call.id) return true;
  return textOf(piece).trimStart().startsWith("{") && isWhole(call.text);
}

/** Some servers send a finished call once more, and it must not run twice. */
const repeats = (piece: CallPiece, call: JoinedCall) =>
  (!piece.id || piece.id === call.id) &&
  (!piece.function?.name || piece.function.name === call.name) &&
  textOf(piece) === call.text &&
  isWhole(call.text);

export function joinCalls(pieces: CallPiece[]) {
  const calls: JoinedCall[] = [];
  for (const piece of pieces) {
    let call = latestFor(piece, calls);
    if (call && repeats(piece, call)) continue;
    if (!call || startsAnother(piece, call)) {
      call = { index: piece.index, name: call?.name ?? "", text: "" };
      calls.push(call);
    }
    call.id ||= piece.id;
    call.name = piece.function?.name || call.name;
    call.text += textOf(piece);
    call.extra_content ??= piece.extra_content;
  }
  const taken = new Set<string>();
  return calls.map(({ id: given, name, text, extra_content }, position) => {
    const id = given && !taken.has(given) ? given : `${given || "call"}_${position}`;
    taken.add(id);
    return { id, type: "function", function: { name, arguments: text || "{}" }, extra_content };
  });
}
