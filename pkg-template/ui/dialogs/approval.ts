import type { Tool } from "../../types/protocol.js";
import { asText, h, jsonBlock, revealed } from "../dom.js";
import type { Action } from "./element.js";
import { ask } from "./queue.js";

/** A call that waits for the user's word. */
export interface PendingCall {
  /** The name that your app knows the server by. */
  server: string;
  tool: Tool;
  arguments: object;
  /** From `offerSkills()`. The dialog then asks about this skill. */
  skill?: { frontmatter: { name: string } };
  /** Whether the user allowed that skill before, with other content. */
  changed?: boolean;
}

/** The second argument of {@link approveTool}, as a host gives it. */
export interface PendingCallContext {
  /** Who wants the call. The dialog says so when it is an app. */
  origin?: "model" | "app" | "user";
  /** Closes the dialog, whose promise rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Adds a Stop button, which calls this and refuses the call. Abort the model's turn here. */
  onStop?(): void;
}

/** Asks whether a tool may run, showing its arguments. Give it as `approve`. */
export function approveTool(
  call: PendingCall,
  { origin, signal, onStop }: PendingCallContext = {},
): Promise<boolean | "always"> {
  const { tool, skill, server: name } = call;
  const subject = revealed(asText(skill?.frontmatter.name ?? tool.name));
  return ask<boolean | "always">(
    { name, signal },
    {
      kind: "approval",
      dismissed: false,
      render: ({ show, answer }) =>
        show({
          title: questionAbout(call, origin),
          // The arguments come before the description, which could be long enough to push them out of sight.
          body: [
            h("p", { class: "row" }, h("strong", {}, h("bdi", {}, subject)), claim(tool)),
            call.changed &&
              h("p", { class: "danger", part: "warning" }, "It has changed since you allowed it."),
            jsonBlock("Arguments", call.arguments),
            tool.description && h("p", { class: "hint prose" }, asText(tool.description)),
          ],
          actions: [
            { label: "Always allow", look: "quiet", run: () => answer("always") },
            ...(onStop ? [stopAction(onStop, answer)] : []),
            { label: "Deny", run: () => answer(false) },
            { label: "Allow once", look: "primary", run: () => answer(true) },
          ],
        }),
    },
  );
}

function questionAbout({ skill }: PendingCall, origin: PendingCallContext["origin"]): string {
  if (skill) return "Let the model load this skill?";
  return origin === "app" ? "Let the app run this tool?" : "Run this tool?";
}

const stopAction = (onStop: () => void, answer: (allowed: boolean) => void): Action => ({
  label: "Stop",
  run() {
    onStop();
    answer(false);
  },
});

/** Annotations are the server's word and nothing more, so they are worded as that. */
function claim({ annotations }: Tool) {
  if (annotations?.readOnlyHint === true) return h("span", { class: "tag hint" }, "Says it only reads");
  return (
    annotations?.destructiveHint === true && h("span", { class: "tag danger" }, "May delete or overwrite")
  );
}
