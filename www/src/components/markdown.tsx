// Markdown as elements. No HTML string is ever made, so there is nothing to sanitise.
import { Image } from "lucide-preact";
import MarkdownIt, { type Env, type Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { asText } from "../text.js";
import { Code } from "./parts.js";

/** Longer text is shown as it is. */
const MAX_LENGTH = 1_000_000;
/** More text can change the last block, or join it to the one before, as when "2" becomes "2. Next". */
const OPEN_BLOCKS = 2;

const parser = new MarkdownIt({ html: false, linkify: true });
// Otherwise a file name such as main.rs would become a link.
parser.linkify.set({ fuzzyLink: false });

/** The start of a text, which nothing that is appended can change, and its elements. */
interface Settled {
  source: string;
  blocks: ComponentChildren[];
}

const NOTHING_SETTLED: Settled = { source: "", blocks: [] };

/** While a reply streams, only its end is parsed again. */
export function Markdown({ text }: { text: string }) {
  const settled = useRef(NOTHING_SETTLED);
  const content = useMemo(() => {
    if (text.length > MAX_LENGTH) return <Code value={text} />;
    const source = text.replace(/\r\n?/g, "\n");
    const start = source.startsWith(settled.current.source) ? settled.current : NOTHING_SETTLED;
    const rendered = renderAfter(start, source);
    settled.current = rendered.settled;
    return rendered.blocks;
  }, [text]);
  return <div class="markdown">{content}</div>;
}

function renderAfter(start: Settled, source: string): { blocks: ComponentChildren[]; settled: Settled } {
  const rest = source.slice(start.source.length);
  const found: Env = {};
  const tokens = parser.parse(rest, found);
  // The definition of a link holds for the whole text, so such a text is parsed whole.
  if (found.references && start.source) return renderAfter(NOTHING_SETTLED, source);
  const blocks = [...start.blocks, ...renderAll(tokens.values())];
  const blockStarts = tokens.filter(({ level, nesting }) => level === 0 && nesting >= 0);
  const firstOpenLine = blockStarts.at(-OPEN_BLOCKS)?.map?.[0];
  if (found.references || !firstOpenLine) return { blocks, settled: start };
  const lines = rest.split("\n", firstOpenLine);
  const settled = { source: `${start.source}${lines.join("\n")}\n`, blocks: blocks.slice(0, -OPEN_BLOCKS) };
  return { blocks, settled };
}

/** Renders tokens up to the one that closes the current element. */
function renderAll(tokens: Iterator<Token>): ComponentChildren[] {
  const children = [];
  for (let next = tokens.next(); !next.done && next.value.nesting >= 0; next = tokens.next()) {
    children.push(next.value.nesting > 0 ? element(next.value, renderAll(tokens)) : leaf(next.value));
  }
  return children;
}

function element(token: Token, children: ComponentChildren): ComponentChildren {
  if (token.hidden) return children;
  if (token.tag === "a") return link(asText(token.attrGet("href")), children);
  if (token.tag === "table") return table(children);
  // The page has the only h1.
  const tag = token.tag === "h1" ? "h2" : token.tag;
  // The parser's own: a list's first number, and a column's alignment.
  return h(tag, Object.fromEntries(token.attrs ?? []), children);
}

const table = (rows: ComponentChildren) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
  <div class="table" tabIndex={0}>
    <table>{rows}</table>
  </div>
);

function leaf(token: Token): ComponentChildren {
  switch (token.type) {
    case "inline":
      return renderAll((token.children ?? []).values());
    case "code_inline":
      return <code>{token.content}</code>;
    case "code_block":
    case "fence":
      return <Code value={token.content} />;
    // The styles decide: it breaks the line in a reply, and not in a file.
    case "softbreak":
      return "\n";
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "image":
      return image(asText(token.attrGet("src")), token.content);
    default:
      return token.content;
  }
}

function link(href: string, children: ComponentChildren) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Loading a remote image would tell its host whatever the model put in the address, so it is only a link. */
function image(src: string, description: string) {
  if (src.startsWith("data:image/")) return <img class="media" src={src} alt={description} />;
  const host = URL.canParse(src) && new URL(src).host;
  return link(
    src,
    <span class="remote-image">
      <Image /> {description || "Image"} {host && `(${host})`}
    </span>,
  );
}
