import type { ElicitRequestFormParams, ElicitResult } from "../../types/protocol.js";
import { asText, h } from "../dom.js";
import { buildFields } from "../form/fields.js";
import type { FieldSchema } from "../form/schema.js";
import type { Action } from "./element.js";
import { ask, type Dialog, type DialogContext } from "./queue.js";

/** The two ways of saying no to an elicitation. */
export const refusals = ({ answer }: Dialog<ElicitResult>): Action[] => [
  { label: "Cancel", look: "quiet", run: () => answer({ action: "cancel" }) },
  { label: "Decline", run: () => answer({ action: "decline" }) },
];

/** Names the fields whose default the user took out, which the client would otherwise put back. */
function acceptance(
  { properties }: FieldSchema,
  content: NonNullable<ElicitResult["content"]>,
): ElicitResult {
  const cleared = Object.entries(properties ?? {})
    .filter(([name, field]) => field?.default != null && !Object.hasOwn(content, name))
    .map(([name]) => name);
  return { action: "accept", content, ...(cleared.length > 0 && { cleared }) };
}

/** Shows a server's form. Give it as `onElicitForm`. */
export function showForm(
  request: ElicitRequestFormParams,
  context: DialogContext = {},
): Promise<ElicitResult> {
  return ask<ElicitResult>(context, {
    kind: "form",
    dismissed: { action: "cancel" },
    render(dialog) {
      const schema = (request.requestedSchema ?? {}) as object;
      const fields = buildFields(schema);
      async function accept() {
        const content = (await fields.read()) as ElicitResult["content"];
        if (content) dialog.answer(acceptance(schema, content));
      }
      dialog.show({
        title: "Information needed",
        body: [h("p", { class: "prose" }, asText(request.message)), fields.element],
        actions: [...refusals(dialog), { label: "Accept", look: "primary", run: accept }],
      });
    },
  });
}
