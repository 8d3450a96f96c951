// A model's thinking in Chat Completions. Each server wants it back in the field that it came in.

/** One of OpenRouter's blocks, or a piece of one. */
interface Detail {
  type?: string;
  format?: string | null;
  index?: number;
  id?: string | null;
  text?: string | null;
  summary?: string | null;
  signature?: string | null;
}

export interface ReasoningPiece {
  /** DeepSeek and llama.cpp. */
  reasoning_content?: string | null;
  /** Ollama, vLLM and OpenRouter. */
  reasoning?: string | null;
  reasoning_details?: Detail[] | null;
  /** Gemini's signature for a reply without calls. */
  extra_content?: unknown;
}

/** Adds `piece` to `whole`. */
export function addReasoning(whole: ReasoningPiece, piece: ReasoningPiece) {
  appendTexts(whole, piece, ["reasoning_content", "reasoning"]);
  if (piece.extra_content) whole.extra_content = piece.extra_content;
  if (!piece.reasoning_details) return;
  whole.reasoning_details ??= [];
  for (const detail of piece.reasoning_details) addDetail(whole.reasoning_details, detail);
}

function appendTexts<Key extends string>(
  whole: { [key in Key]?: string | null },
  piece: typeof whole,
  keys: Key[],
) {
  for (const key of keys) {
    const text = piece[key];
    if (typeof text === "string") whole[key] = (whole[key] ?? "") + text;
  }
}

/** A signature comes last and covers the whole text of its block, so the pieces cannot go back as they came. */
function addDetail(details: Detail[], piece: Detail) {
  const last = details.at(-1);
  if (!last || !continues(piece, last)) return void details.push(piece);
  const { text, summary, ...labels } = piece;
  appendTexts(last, { text, summary }, ["text", "summary"]);
  Object.assign(last, Object.fromEntries(Object.entries(labels).filter(([, value]) => value)));
}

const continues = (piece: Detail, block: Detail) =>
  (piece.type === "reasoning.text" || piece.type === "reasoning.summary") &&
  piece.type === block.type &&
  piece.index === block.index &&
  !block.signature;

/** Claude's thinking holds only after the same tools and messages. Other models fail without theirs. */
export function withoutBoundThinking(message: unknown): unknown {
  const { reasoning, reasoning_details, ...rest } = message as ReasoningPiece;
  return reasoning_details?.some(({ format }) => format?.startsWith("anthropic")) ? rest : message;
}
