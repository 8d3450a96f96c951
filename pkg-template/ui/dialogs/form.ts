import type { ElicitRequestFormParams, ElicitResult } from "../../types/protocol.js";
import { asText, h } from "../dom.js";
import { buildFields } from "../form/fields.js";
import type { Action } from "./element.js";
import { ask, type Dialog, type DialogContext } from "./queue.js";

/** The two ways of saying no to an elicitation. */
export const refusals = ({ answer }: Dialog<ElicitResult>): Action[] => [
  { label: "Cancel", look: "quiet", run: () => answer({ action: "cancel" }) },
  { label: "Decline", run: () => answer({ action: "decline" }) },
];

/** Shows a server's form. Give it as `onElicitForm`. */
export function showForm(
  request: ElicitRequestFormParams,
  context: DialogContext = {},
): Promise<ElicitResult> {
  return ask<ElicitResult>(context, {
    kind: "form",
    dismissed: { action: "cancel" },
    render(dialog) {
      const fields = buildFields((request.requestedSchema ?? {}) as object);
      async function accept() {
        const content = (await fields.read()) as ElicitResult["content"];
        if (content) dialog.answer({ action: "accept", content });
      }
      dialog.show({
        title: "Information needed",
        body: [h("p", { class: "prose" }, asText(request.message)), fields.element],
        actions: [...refusals(dialog), { label: "Accept", look: "primary", run: accept }],
      });
    },
  });
}
