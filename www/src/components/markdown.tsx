// Markdown as elements. No HTML string is ever made, so there is nothing to sanitise.
import { Image } from "lucide-preact";
import type { Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { growingMarkdown } from "../growing-markdown.js";
import { asText } from "../text.js";
import { Code } from "./parts.js";

/** Longer text is shown as it is. */
const MAX_LENGTH = 1_000_000;

export function Markdown({ text }: { text: string }) {
  const render = useMemo(() => growingMarkdown(draw), []);
  const content = useMemo(() => (text.length > MAX_LENGTH ? <Code value={text} /> : render(text)), [text]);
  return <div class="markdown">{content}</div>;
}

const draw = (token: Token, children: ComponentChildren[]): ComponentChildren =>
  token.nesting > 0 ? element(token, children) : leaf(token, children);

function element(token: Token, children: ComponentChildren[]): ComponentChildren {
  if (token.tag === "a") return link(asText(token.attrGet("href")), children);
  if (token.tag === "table") return table(children);
  // The page has the only h1.
  const tag = token.tag === "h1" ? "h2" : token.tag;
  // The parser's own: a list's first number, and a column's alignment.
  const attributes: Record<string, unknown> = Object.fromEntries(token.attrs ?? []);
  if (token.block && token.level === 0) attributes.dir = "auto";
  // The styles leave room for its longest number.
  if (tag === "ol")
    attributes.style = { "--digits": `${Number(attributes.start ?? 1) + children.length - 1}`.length };
  return h(tag, attributes, children);
}

const table = (rows: ComponentChildren) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
  <div class="table" dir="auto" tabIndex={0}>
    <table>{rows}</table>
  </div>
);

function leaf(token: Token, children: ComponentChildren): ComponentChildren {
  switch (token.type) {
    case "inline":
      return children;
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
