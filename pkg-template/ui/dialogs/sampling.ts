import { McpError } from "../../../src/js/error.js";
import type { CreateMessageRequestParams, CreateMessageResult } from "../../types/protocol.js";
import { asText, h, messageOf } from "../dom.js";
import type { Action } from "./element.js";
import { contentEditor, requestEditor } from "./message-editor.js";
import { ask, type Dialog, type DialogContext } from "./queue.js";

/** Asks your model. The signal is aborted if the dialog closes first. */
export type Generate = (
  request: CreateMessageRequestParams,
  options: { signal: AbortSignal },
) => Promise<CreateMessageResult>;

/** The second argument of {@link reviewSampling}. */
export interface SamplingContext extends DialogContext {
  /** Without it, the user writes the reply. */
  generate?: Generate;
}

type Review = Dialog<CreateMessageResult | undefined>;

/**
 * Lets the user edit a server's request before the model sees it, and the reply before the server does.
 * Give it as `onSampling`. Refusing rejects with a `denied` error.
 */
export async function reviewSampling(
  request: CreateMessageRequestParams,
  context: SamplingContext = {},
): Promise<CreateMessageResult> {
  const { generate } = context;
  const result = await ask<CreateMessageResult | undefined>(context, {
    kind: "sampling",
    dismissed: undefined,
    render: (dialog) => (generate ? editRequest(dialog, request, generate) : writeReply(dialog, request)),
  });
  if (!result) throw new McpError("denied", "The user declined the sampling request.");
  return result;
}

const decline = (dialog: Review): Action => ({ label: "Decline", run: () => dialog.answer(undefined) });

function editRequest(dialog: Review, request: CreateMessageRequestParams, generate: Generate, failure = "") {
  const editor = requestEditor(request, { readonly: false });
  async function send() {
    const edited = editor.read();
    if (!edited) return;
    dialog.show({
      title: "Asking your model…",
      body: [requestEditor(edited, { readonly: true }).element],
      actions: [decline(dialog)],
    });
    try {
      const result = await generate(edited, { signal: dialog.signal });
      editReply(dialog, result, () => editRequest(dialog, edited, generate));
    } catch (error) {
      editRequest(dialog, edited, generate, messageOf(error));
    }
  }
  dialog.show({
    title: "Let this server ask your model?",
    body: [failure && h("p", { class: "danger", role: "alert" }, failure), editor.element],
    actions: [
      { label: "Reply myself", look: "quiet", run: () => writeReply(dialog, request) },
      decline(dialog),
      { label: "Ask the model", look: "primary", run: send },
    ],
  });
}

function editReply(dialog: Review, result: CreateMessageResult, back: () => void) {
  const reply = contentEditor("Reply", result.content, { class: "reply" });
  dialog.show({
    title: "Send this reply to the server?",
    body: [reply.element, h("p", { class: "hint" }, `Written by ${asText(result.model)}.`)],
    actions: [
      { label: "Back", look: "quiet", run: back },
      decline(dialog),
      {
        label: "Send reply",
        look: "primary",
        run: () => dialog.answer({ ...result, content: reply.read() }),
      },
    ],
  });
}

function writeReply(dialog: Review, request: CreateMessageRequestParams) {
  const reply = contentEditor("Your reply", { type: "text" as const, text: "" }, { class: "reply" });
  const send = () =>
    dialog.answer({ role: "assistant", model: "human", stopReason: "endTurn", content: reply.read() });
  dialog.show({
    title: "Reply in place of a model",
    body: [requestEditor(request, { readonly: true }).element, reply.element],
    actions: [decline(dialog), { label: "Send reply", look: "primary", run: send }],
  });
}
