import { type Child, create, h, revealed, styledShadow } from "../dom.js";
import { STYLES } from "../styles.js";

export interface Action {
  label: string;
  /** The primary action is also what Enter does in a field. */
  look?: "primary" | "quiet";
  disabled?: boolean;
  run(): unknown;
}

/** One step of a dialog. */
export interface View {
  title: string;
  body: Child[];
  actions: Action[];
}

export interface DialogElement extends HTMLElement {
  open(server: string, onDismiss: () => void): void;
  show(view: View): void;
  setWaiting(count: number): void;
  close(): void;
}

const dialogClass = () =>
  class extends HTMLElement implements DialogElement {
    #server = h("bdi", { part: "server", id: "server" });
    #waiting = h("span", { part: "waiting" });
    #title = h("h2", { part: "title", id: "title", tabindex: -1 });
    #form = h("form", { novalidate: true });
    #dialog = h("dialog", { part: "dialog", "aria-labelledby": "server title" }, this.#form);

    open(server: string, onDismiss: () => void) {
      this.#server.textContent = revealed(server);
      this.#dialog.addEventListener("close", onDismiss);
      styledShadow(this, STYLES).append(this.#dialog);
      document.body.append(this);
      this.#dialog.showModal();
    }

    show({ title, body, actions }: View) {
      this.#title.textContent = title;
      const content = h("div", { part: "body" }, ...body);
      this.#form.replaceChildren(
        h(
          "div",
          { class: "head" },
          h("div", { part: "asker" }, "Server", this.#server, this.#waiting),
          this.#title,
        ),
        content,
        h("div", { part: "actions" }, ...actions.map(button)),
      );
      if (content.scrollHeight > content.clientHeight) content.tabIndex = 0;
      this.#form.onsubmit = (event) => {
        event.preventDefault();
        actions.find(({ look }) => look === "primary")?.run();
      };
      // Not a button or a field: keys meant for the page must not answer a question that nobody has read.
      this.#title.focus();
    }

    setWaiting(count: number) {
      this.#waiting.textContent = count > 0 ? `${count} more waiting` : "";
    }

    close() {
      this.#dialog.close();
      this.remove();
    }
  };

function button({ label, look, disabled, run }: Action) {
  const type = look === "primary" ? "submit" : "button";
  const element = h("button", { type, disabled, part: `button ${look ?? ""}` }, label);
  element.addEventListener("click", (event) => {
    // The second half of a double click was aimed at whatever was here before.
    if (event.detail > 1) event.preventDefault();
    else if (type === "button") run();
  });
  return element;
}

export const createDialogElement = (): DialogElement => create("mcp-dialog", dialogClass);
