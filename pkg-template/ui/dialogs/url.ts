import type { ElicitResult } from "../../types/protocol.js";
import { asText, codeBlock, h } from "../dom.js";
import { refusals } from "./form.js";
import { ask, type DialogContext } from "./queue.js";

/** What {@link confirmUrl} reads of a URL elicitation. */
export interface UrlRequest {
  url: string;
  message: string;
  mode?: "url";
  elicitationId?: string;
}

/** Asks whether to open a server's URL, and opens it on the user's click. Give it as `onElicitUrl`. */
export async function confirmUrl(request: UrlRequest, context: DialogContext = {}): Promise<ElicitResult> {
  const url = URL.canParse(request.url) ? new URL(request.url) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return { action: "decline" };
  // With no id the server cannot say when the user has finished, and accepting repeats the call at once.
  const userSaysWhenDone = request.mode === "url" && request.elicitationId === undefined;

  return ask<ElicitResult>(context, {
    kind: "url",
    dismissed: { action: "cancel" },
    render(dialog) {
      const accept = () => dialog.answer({ action: "accept" });
      const open = () => {
        window.open(url, "_blank", "noopener,noreferrer");
        if (!userSaysWhenDone) return accept();
        dialog.show({
          title: "Finish in the other tab",
          body: [h("p", {}, "Continue here when you are done there."), address(url)],
          actions: [
            { label: "Cancel", look: "quiet", run: () => dialog.answer({ action: "cancel" }) },
            { label: "Open again", run: open },
            { label: "Continue", look: "primary", run: accept },
          ],
        });
      };
      dialog.show({
        title: "Open this link?",
        body: [
          h("p", { class: "prose" }, asText(request.message)),
          address(url),
          ...warnings(url).map((text) => h("p", { class: "danger", part: "warning" }, text)),
        ],
        actions: [...refusals(dialog), { label: "Open link", look: "primary", run: open }],
      });
    },
  });
}

function address({ href, host, protocol }: URL) {
  // By position, because a user name before the host may repeat it: https://bank.example@evil.example/
  const hostEnd = href.indexOf("/", `${protocol}//`.length);
  return codeBlock(
    "Address",
    href.slice(0, hostEnd - host.length),
    h("strong", {}, host),
    href.slice(hostEnd),
  );
}

function warnings({ hostname, username, password }: URL): string[] {
  return [
    /(^|\.)xn--/.test(hostname) &&
      "This host is in punycode: its name has non-ASCII letters, which can imitate another site's.",
    (username || password) && `The text before the @ is not the site. This link goes to ${hostname}.`,
  ].filter((warning): warning is string => Boolean(warning));
}
