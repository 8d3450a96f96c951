import { McpError } from "../../src/js/error.js";
import { readableJson } from "./exact-json.js";
import { STYLES } from "./styles.js";

/** Strings become text nodes, so nothing that a server sends can become markup. */
export type Child = Node | string | false | undefined;

type Attributes = Record<string, string | number | boolean | undefined>;

/** Builds an element. An attribute that is `false` or `undefined` is left out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** The second half of a double click, which was aimed at whatever was there before the first. */
export const isRepeatedClick = (event: MouseEvent): boolean => event.detail > 1;

/** Tells the fields around it, as typing would. */
export const announceChange = (element: HTMLElement) =>
  element.dispatchEvent(new Event("input", { bubbles: true }));

export const pause = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms));

/** A button within a form, which does not submit it. */
export function smallButton(label: string, onClick: () => unknown): HTMLButtonElement {
  const element = h("button", { type: "button", part: "button small" }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** Creates a custom element. Its class is made on first use, because `HTMLElement` may not exist at import. */
export function create<Element extends HTMLElement>(
  tag: string,
  makeClass: () => new () => Element,
): Element {
  if (typeof document === "undefined") {
    throw new McpError("unsupported", "mcp-wasm-client/ui needs a page: use it outside Node and workers.");
  }
  if (!customElements.get(tag)) customElements.define(tag, makeClass());
  return document.createElement(tag) as Element;
}

let sheet: CSSStyleSheet | undefined;

/** A shadow root styled by a constructed sheet, which a strict CSP allows where it would refuse `<style>`. */
export function styledShadow(host: HTMLElement): ShadowRoot {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
  }
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  return root;
}

/** A server's field as text, whatever type it really has. */
export const asText = (value: unknown): string =>
  typeof value === "string" ? value : value == null ? "" : readableJson(value);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : asText(error));

/** Shows characters that are invisible or reorder text as escapes, so that what is read is what is sent. */
export const revealed = (text: string): string =>
  text.replace(/[\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** Long text that scrolls, and so must be reachable by keyboard. */
export const codeBlock = (label: string, ...children: Child[]) =>
  h("pre", { part: "code", tabindex: 0, role: "group", "aria-label": label, dir: "ltr" }, ...children);

export const jsonBlock = (label: string, value: unknown) =>
  codeBlock(label, revealed(readableJson(value ?? {}, 2)));
