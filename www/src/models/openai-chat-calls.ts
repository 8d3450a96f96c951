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
  /** Arguments that came as an object. Their text would pass a rounded integer off as the model's own. */
  parsed?: object;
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
    if (piece.function?.arguments instanceof Object) call.parsed = piece.function.arguments;
    call.extra_content ??= piece.extra_content;
  }
  const taken = new Set<string>();
  return calls.map(({ id: given, name, text, parsed, extra_content }, position) => {
    const id = given && !taken.has(given) ? given : `${given || "call"}_${position}`;
    taken.add(id);
    return { id, type: "function", function: { name, arguments: parsed ?? (text || "{}") }, extra_content };
  });
}

/** Servers parse the arguments in a history, and would refuse every later request for a call that has no object. */
export function forHistory(call: ReturnType<typeof joinCalls>[number]) {
  const written = call.function.arguments;
  const text = typeof written === "string" ? written : readableJson(written);
  return { ...call, function: { ...call.function, arguments: isWhole(text) ? text : "{}" } };
}
