import type { Tool } from "../../types/protocol.js";
import { create, h, messageOf, styledShadow } from "../dom.js";
import { STYLES } from "../styles.js";
import type { AppViewOptions } from "./options.js";
import { runApp } from "./protocol.js";
import { APP_MIME_TYPE, appUri, readApp } from "./server.js";

/** Give it as the `extensions` option of `connect()`: some servers offer apps only to clients that declare it. */
export const APPS_EXTENSION = { "io.modelcontextprotocol/ui": { mimeTypes: [APP_MIME_TYPE] } };

/** Whether a tool comes with an MCP App. */
export const hasApp = (tool: Tool): boolean => appUri(tool) !== undefined;

const appClass = () =>
  class extends HTMLElement {
    options?: AppViewOptions;
    #root = styledShadow(this, STYLES);
    #shown?: AbortController;

    connectedCallback() {
      if (!this.options) return;
      this.#shown = new AbortController();
      const { signal } = this.#shown;
      this.#root.replaceChildren(
        h("p", { class: "hint", part: "status", role: "status" }, "Loading the app…"),
      );
      this.#start(this.options, signal).catch((error) => {
        if (signal.aborted) return;
        this.#shown?.abort();
        const message = `The app could not be shown. ${messageOf(error)}`;
        this.#root.replaceChildren(h("p", { class: "danger", part: "error", role: "alert" }, message));
      });
    }

    disconnectedCallback() {
      this.#shown?.abort();
      this.#root.replaceChildren();
    }

    async #start(options: AppViewOptions, signal: AbortSignal) {
      const [library, page] = await Promise.all([import("./bridge.js"), readApp(options, signal)]);
      signal.throwIfAborted();
      // Without allow-same-origin the frame has an origin of its own, shared with no page and no other app.
      const frame = h("iframe", {
        part: "frame",
        title: `App from ${options.server}`,
        sandbox: "allow-scripts allow-forms",
        referrerpolicy: "no-referrer",
        src: `${options.sandboxUrl}`,
      });
      this.#root.replaceChildren(frame);
      await runApp(library, frame, page, options, signal);
    }
  };

/** An `<mcp-app>`, which runs a tool's MCP App in a sandbox for as long as it is in the document. */
export function createAppView(options: AppViewOptions): HTMLElement {
  // The app hears of a failure when it starts, which may be long after.
  Promise.resolve(options.result).catch(() => {});
  return Object.assign(create("mcp-app", appClass), { options });
}
