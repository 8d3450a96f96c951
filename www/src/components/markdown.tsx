// Markdown as elements. No HTML string is ever made, so there is nothing to sanitise.
import { Image } from "lucide-preact";
import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { asText } from "../text.js";
import { Code } from "./parts.js";

/** Longer text is shown as it is: parsing it again for every streamed word would stall the page. */
const MAX_LENGTH = 100_000;

const parser = new MarkdownIt({ html: false, linkify: true });
// Otherwise a file name such as main.rs would become a link.
parser.linkify.set({ fuzzyLink: false });

export function Markdown({ text }: { text: string }) {
  const content = useMemo(
    () => (text.length > MAX_LENGTH ? <Code value={text} /> : renderAll(parser.parse(text, {}).values())),
    [text],
  );
  return <div class="markdown">{content}</div>;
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
  // The page has the only h1.
  const tag = token.tag === "h1" ? "h2" : token.tag;
  return h(tag, { start: token.attrGet("start"), style: token.attrGet("style") }, children);
}

function leaf(token: Token): ComponentChildren {
  switch (token.type) {
    case "inline":
      return renderAll((token.children ?? []).values());
    case "code_inline":
      return <code>{token.content}</code>;
    case "code_block":
    case "fence":
      return <Code value={token.content} />;
    case "softbreak":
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
