import type { Tool } from "../../types/protocol.js";
import { asText, create, h, messageOf, styledShadow } from "../dom.js";
import type { AppViewOptions } from "./options.js";
import { type RunningApp, runApp } from "./protocol.js";
import { APP_MIME_TYPE, type AppPage, appUri, readApp } from "./server.js";

/** Give it as the `extensions` option of `connect()`: some servers offer apps only to clients that declare it. */
export const APPS_EXTENSION = { "io.modelcontextprotocol/ui": { mimeTypes: [APP_MIME_TYPE] } };

/** Whether a tool comes with an MCP App. */
export const hasApp = (tool: Tool): boolean => appUri(tool) !== undefined;

/** An `<mcp-app>`. Its `remove()` is `close()` without the promise. */
export interface AppView extends HTMLElement {
  /** Takes it off the page and lets the app save. Resolves once the app has ended. */
  close(): Promise<void>;
}

/** One stay in the document. */
interface Showing {
  ended: AbortController;
  frame?: HTMLIFrameElement;
  app?: RunningApp;
}

/** Moves a node without reloading its frames. Not every browser has it. */
type Mover = { moveBefore?(node: Node, before: null): void };

const appClass = () =>
  class extends HTMLElement implements AppView {
    options?: AppViewOptions;
    #root = styledShadow(this);
    #showing?: Showing;
    #closing?: Promise<void>;

    connectedCallback() {
      if (!this.options) return;
      const showing = { ended: new AbortController() };
      this.#showing = showing;
      this.#closing = undefined;
      this.#root.replaceChildren(
        h("p", { class: "hint", part: "status", role: "status" }, "Loading the app…"),
      );
      this.#start(this.options, showing).catch((error) => {
        if (showing.ended.signal.aborted) return;
        showing.ended.abort();
        const message = `The app could not be shown. ${messageOf(error)}`;
        this.#root.replaceChildren(h("p", { class: "danger", part: "error", role: "alert" }, message));
      });
    }

    /** Its presence keeps the app running through `moveBefore()`. */
    connectedMoveCallback() {}

    disconnectedCallback() {
      this.#showing?.ended.abort();
      this.#showing = undefined;
      this.#root.replaceChildren();
    }

    override remove() {
      this.close();
    }

    close() {
      this.#closing ??= this.#close();
      return this.#closing;
    }

    async #close() {
      const { app, frame, ended } = this.#showing ?? {};
      if (!frame || !app?.isInitialized()) return super.remove();
      // A frame dies as it leaves the document, so it has to stay there, unseen, while the app saves.
      frame.hidden = true;
      const body: HTMLElement & Mover = document.body;
      if (body.moveBefore) {
        body.moveBefore(frame, null);
        this.#showing = undefined;
        super.remove();
      }
      await app.tearDown();
      if (this.#showing?.frame === frame) super.remove();
      ended?.abort();
      frame.remove();
    }

    async #start(options: AppViewOptions, showing: Showing) {
      const { signal } = showing.ended;
      const [library, page] = await Promise.all([import("./bridge.js"), readApp(options, signal)]);
      signal.throwIfAborted();
      showing.frame = sandboxFrame(options, page);
      this.#root.replaceChildren(showing.frame, reachNote(page.csp));
      showing.app = runApp(library, showing.frame, page, options, signal);
      await showing.app.loaded;
    }
  };

function sandboxFrame({ sandboxUrl, server }: AppViewOptions, { permissions }: AppPage) {
  const url = new URL(sandboxUrl, document.baseURI);
  // A sandbox on the page's own origin has to be given another, by leaving out allow-same-origin.
  const sandbox = `allow-scripts allow-forms${url.origin === location.origin ? "" : " allow-same-origin"}`;
  const title = `App from ${server}`;
  // Only `*` matches an opaque origin.
  const allow = permissions.clipboardWrite && "clipboard-write *";
  return h("iframe", { part: "frame", title, sandbox, allow, referrerpolicy: "no-referrer", src: url.href });
}

/** What the user enters in an app can go to any host that it declares. */
function reachNote(csp: object | undefined) {
  const { connectDomains, resourceDomains, frameDomains } = Object(csp);
  const hosts = [
    ...new Set([connectDomains, resourceDomains, frameDomains].flat().map(asText).filter(Boolean)),
  ];
  return h(
    "p",
    { class: "hint", part: "hosts", hidden: hosts.length === 0 },
    `This app may contact ${hosts.join(", ")}`,
  );
}

/**
 * An `<mcp-app>`, which runs a tool's MCP App in a sandbox for as long as it is in the document.
 *
 * - The app has an opaque origin, and so no cookies, IndexedDB, camera, microphone or location. Its `localStorage`
 *   ends with the view. It may write to the clipboard if it declares `clipboardWrite`.
 * - Without `_meta.ui.csp` it runs only inline scripts and styles. With it, even as `{}`, it may also use `eval`,
 *   `data:` and `blob:` URLs, and the hosts that it lists. With `frameDomains`, Chromium gives it no
 *   `crypto.subtle`.
 * - It stays inline, and at most 1,200 px high. After three refusals in a row it may ask no more.
 * - Once removed, it has four seconds to answer, and a minute to finish its calls. No app can be told when the tab
 *   closes.
 */
export function createAppView(options: AppViewOptions): AppView {
  // The app hears of a failure when it starts, which may be long after.
  Promise.resolve(options.result).catch(() => {});
  return Object.assign(create("mcp-app", appClass), { options });
}
