// Keeps LaTeX as it was written. As Markdown, it would lose its backslashes, and its underscores would be emphasis.
import type { MarkdownIt, StateBlock, StateInline } from "markdown-it";

/** Each is bounded, so that a text of many openings and no closing stays cheap. "$5 and $6" is no formula. */
const INLINE =
  /\\\(.{1,999}?\\\)|\\\[.{1,999}?\\\]|\$\$.{1,999}?\$\$|\$[^\s$](?:[^$\n`]{0,999}[^\s$\\])?\$(?!\d)/sy;

/** The line that opens a formula on lines of its own. */
const OPENING = /^(?:\$\$|\\\[|\\begin\{([a-z]+\*?)\})\s*$/;

function inline(state: StateInline, silent: boolean): boolean {
  INLINE.lastIndex = state.pos;
  const [formula] = INLINE.exec(state.src) ?? [];
  if (!formula || state.pos + formula.length > state.posMax) return false;
  if (!silent) state.push("code_inline", "code", 0).content = formula;
  state.pos += formula.length;
  return true;
}

/** Like a fence, it lasts until it is closed, or until what holds it ends. */
function block(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const textOf = (line: number) => state.getLines(line, line + 1, state.blkIndent, false).trim();
  const [opening, environment] = OPENING.exec(textOf(start)) ?? [];
  if (!opening) return false;
  if (silent) return true;
  const closing = environment ? `\\end{${environment}}` : opening.replace("[", "]");
  const isInside = (line: number) => state.isEmpty(line) || (state.sCount[line] ?? 0) >= state.blkIndent;
  let next = start + 1;
  while (next < end && isInside(next)) if (textOf(next++).includes(closing)) break;
  const token = state.push("fence", "code", 0);
  token.content = state.getLines(start, next, state.blkIndent, true);
  token.map = [start, next];
  state.line = next;
  return true;
}

export function keepMath(parser: MarkdownIt) {
  parser.inline.ruler.before("escape", "math", inline);
  parser.block.ruler.after("fence", "math", block, { alt: ["paragraph"] });
}
