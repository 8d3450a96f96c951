// Markdown as elements. No HTML string is ever made, so there is nothing to sanitise.
import { Image } from "lucide-preact";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { Code } from "./parts.js";

/** Longer text is shown as it is: parsing it again for every streamed word would stall the page. */
const MAX_LENGTH = 100_000;

export function Markdown({ text }: { text: string }) {
  const content = useMemo(
    () => (text.length > MAX_LENGTH ? <Code value={text} /> : renderAll(Lexer.lex(text))),
    [text],
  );
  return <div class="markdown">{content}</div>;
}

const renderAll = (tokens: Token[]) => (tokens as MarkedToken[]).map(render);

function render(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "text":
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text);
    case "paragraph":
      return <p>{renderAll(token.tokens)}</p>;
    case "heading":
      return h(`h${Math.min(token.depth + 1, 6)}`, {}, renderAll(token.tokens));
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, {}, renderAll(token.tokens));
    case "br":
    case "hr":
      return h(token.type, {});
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <Code value={token.text} />;
    case "list":
      return h(token.ordered ? "ol" : "ul", { start: token.start || undefined }, renderAll(token.items));
    case "list_item":
      return <li>{renderAll(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return <Table table={token} />;
    case "link":
      return link(token.href, renderAll(token.tokens));
    case "image":
      return image(token);
    case "escape":
      return token.text;
    case "space":
    case "def":
      return null;
    default:
      return token.raw;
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
function image({ href, text }: Tokens.Image) {
  if (href.startsWith("data:image/")) return <img class="media" src={href} alt={text} />;
  const host = URL.canParse(href) && new URL(href).host;
  return link(
    href,
    <span class="remote-image">
      <Image /> {text || "Image"} {host && `(${host})`}
    </span>,
  );
}

function Table({ table: { header, rows } }: { table: Tokens.Table }) {
  const row = (cells: Tokens.TableCell[]) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(cell.header ? "th" : "td", { class: cell.align }, renderAll(cell.tokens))),
    );
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}

const ENTITIES: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  "#39": "'",
  nbsp: "\u00a0",
};

const decodeEntities = (text: string) =>
  text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (entity, name) => ENTITIES[name] ?? entity);
