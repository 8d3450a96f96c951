// Parses a text that grows. Blocks that no later text can change are drawn once, and their lines are dropped from
// what is parsed again. That holds at any depth, so also for the items of a list and the rows of a table.
import MarkdownIt, { type Env, type Token } from "markdown-it";
import { keepMath } from "./markdown-math.js";

/** More text can change the last block, or join it to the one before, as when "2" becomes "2. Next". */
const OPEN_BLOCKS = 2;

const parser = new MarkdownIt({ html: false, linkify: true }).use(keepMath);
// Otherwise a file name such as main.rs would become a link.
parser.linkify.set({ fuzzyLink: false });

/** It must not use `token.hidden`, which depends on the blank lines of a whole list. */
type Draw<Drawn> = (token: Token, children: Drawn[]) => Drawn;

interface Line<Drawn> {
  text: string;
  /** What was drawn of the dropped blocks before this line, and the kind of block that follows them here. */
  settled?: { drawn: Drawn[]; before: string };
}

/** A block's first line, and where it and what was settled before it are among its drawn siblings. */
interface BlockStart {
  kind: string;
  line: number;
  settledPosition: number;
  position: number;
}

/** Returns a function that draws a text, at little cost if that begins with the text of its last call. */
export function growingMarkdown<Drawn>(draw: Draw<Drawn>): (text: string) => Drawn[] {
  let source = "";
  let lines: Line<Drawn>[] = [];
  return function render(text): Drawn[] {
    const next = text.replace(/\r\n?/g, "\n");
    if (!next.startsWith(source)) [source, lines] = ["", []];
    const last = lines.pop();
    const [continued, ...added] = `${last?.text ?? ""}${next.slice(source.length)}`.split("\n");
    const grown = [...lines, { ...last, text: continued ?? "" }, ...added.map((text) => ({ text }))];
    const result = drawLines(grown, draw);
    [source, lines] = result ? [next, result.open] : ["", []];
    return result?.drawn ?? render(text);
  };
}

/** Undefined if the lines read differently without those that were dropped. */
function drawLines<Drawn>(lines: Line<Drawn>[], draw: Draw<Drawn>) {
  const found: Env = {};
  const tokens = parser.parse(lines.map(({ text }) => text).join("\n"), found);
  const unplaced = new Set(lines.filter(({ settled }) => settled));
  // The definition of a link holds for the whole text, so such a text is parsed whole.
  if (found.references && unplaced.size > 0) return undefined;
  const open: (Line<Drawn> | undefined)[] = [...lines];

  /** Draws up to the token that closes the current element. Its first `kept` blocks say what it is, and stay. */
  function drawSiblings(rest: Iterator<Token>, kept = 1): Drawn[] {
    let drawn: Drawn[] = [];
    const starts: BlockStart[] = [];
    for (let next = rest.next(); !next.done && next.value.nesting >= 0; next = rest.next()) {
      const token = next.value;
      const line = token.map && lines[token.map[0]];
      if (token.map && line) {
        const kind = `${token.level} ${token.type}`;
        const settledPosition = drawn.length;
        if (line.settled?.before === kind && unplaced.delete(line)) drawn = drawn.concat(line.settled.drawn);
        starts.push({ kind, line: token.map[0], settledPosition, position: drawn.length });
      }
      drawn.push(draw(token, drawSiblings(token.nesting > 0 ? rest : (token.children ?? []).values())));
    }
    settle(drawn, starts[kept], starts.at(-OPEN_BLOCKS));
    return drawn;
  }

  function settle(drawn: Drawn[], first: BlockStart | undefined, firstOpen: BlockStart | undefined) {
    if (found.references || !first || !firstOpen || firstOpen.line <= first.line) return;
    const settled = { drawn: drawn.slice(first.settledPosition, firstOpen.position), before: firstOpen.kind };
    open.fill(undefined, first.line, firstOpen.line);
    open[firstOpen.line] = { text: lines[firstOpen.line]?.text ?? "", settled };
  }

  const drawn = drawSiblings(tokens.values(), 0);
  return unplaced.size > 0 ? undefined : { drawn, open: open.filter((line) => line !== undefined) };
}
