import type { CreateMessageRequestParams } from "../../types/protocol.js";
import { asText, h, jsonBlock } from "../dom.js";

interface Editor<Value> {
  element: HTMLElement;
  read(): Value;
}

type Block = { type: string; text?: string; data?: string; mimeType?: string };
type Look = { readonly?: boolean; class?: string };

/** Edits the text of one block or of a list of them. Other blocks are shown and kept as they are. */
export function contentEditor<Content extends Block | Block[]>(
  label: string,
  content: Content,
  look: Look,
): Editor<Content> {
  const blocks: Block[] = Array.isArray(content) ? content : [content];
  const editors = blocks.map((block) => blockEditor(label, block, look));
  const caption = h("label", { "aria-hidden": "true" }, label);
  return {
    element: h("div", { class: "field" }, caption, ...editors.map(({ element }) => element)),
    read() {
      const edited = editors.map((editor) => editor.read());
      return (Array.isArray(content) ? edited : edited[0]) as Content;
    },
  };
}

function blockEditor(label: string, block: Block, look: Look): Editor<Block> {
  if (block.type === "text") {
    const element = h("textarea", { ...look, "aria-label": label }, asText(block.text));
    return { element, read: () => ({ ...block, text: element.value }) };
  }
  const src = `data:${asText(block.mimeType)};base64,${asText(block.data)}`;
  const read = () => block;
  if (block.type === "image") return { element: h("img", { src, alt: `${label}: an image` }), read };
  if (block.type === "audio")
    return { element: h("audio", { src, controls: true, "aria-label": label }), read };
  return { element: jsonBlock(label, block), read };
}

/** Edits a sampling request. Reading gives `undefined`, and tells the user why, if it is not valid. */
export function requestEditor(
  request: CreateMessageRequestParams,
  look: { readonly: boolean },
): Editor<CreateMessageRequestParams | undefined> {
  const system = contentEditor("System prompt", { type: "text", text: request.systemPrompt ?? "" }, look);
  const messages = request.messages.map((message) => ({
    message,
    editor: contentEditor(message.role === "user" ? "User" : "Assistant", message.content, look),
  }));
  const value = asText(request.maxTokens);
  const limit = h("input", { id: "limit", type: "number", min: 1, required: true, value });
  const tools = request.tools?.map(({ name }) => asText(name)).join(", ");
  return {
    element: h(
      "div",
      { class: "stack" },
      (!look.readonly || Boolean(request.systemPrompt)) && system.element,
      ...messages.map(({ editor }) => editor.element),
      tools && h("p", { class: "hint" }, `The model may ask for these tools: ${tools}`),
      !look.readonly && h("div", { class: "field" }, h("label", { for: "limit" }, "Token limit"), limit),
    ),
    read() {
      if (!limit.reportValidity()) return undefined;
      return {
        ...request,
        systemPrompt: system.read().text || undefined,
        messages: messages.map(({ message, editor }) => ({ ...message, content: editor.read() })),
        maxTokens: limit.valueAsNumber,
      };
    },
  };
}
