import { type Child, create, h, isRepeatedClick, revealed, styledShadow } from "../dom.js";
import { focusedTextField, holdsUnsentText, typesCharacter } from "../typing.js";

export interface Action {
  label: string;
  /** The primary action is also what Enter does in a field. */
  look?: "primary" | "quiet";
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
    /** The page's text field that had the focus when the dialog opened. */
    #field?: HTMLElement;

    open(server: string, onDismiss: () => void) {
      this.#server.textContent = revealed(server);
      // Stepping aside closes it too, but it is open again by the time of the event.
      this.#dialog.addEventListener("close", () => this.#dialog.open || onDismiss());
      this.#dialog.addEventListener("keydown", (event) => {
        if (event.key === "Escape" && this.#isAside() && !event.isComposing) onDismiss();
      });
      // The user may have been just about to type. The character lands wherever the focus is after this.
      this.#title.addEventListener("keydown", (event) => {
        if (this.#field && typesCharacter(event)) this.#stepAside();
      });
      styledShadow(this).append(this.#dialog);
      document.body.append(this);
      this.#field = focusedTextField();
      if (this.#field && holdsUnsentText(this.#field)) this.#stepAside();
      else this.#dialog.showModal();
    }

    /** Stays in view, but leaves the page usable and the focus in the user's field. */
    #stepAside() {
      this.#dialog.close();
      // `show()` would move the focus.
      this.#dialog.open = true;
      this.#dialog.classList.add("aside");
      this.#field?.focus();
    }

    #isAside() {
      return this.#dialog.classList.contains("aside");
    }

    show({ title, body, actions }: View) {
      const leavesFocus = this.#isAside() && !this.shadowRoot?.activeElement;
      this.#title.textContent = title;
      const content = h("div", { part: "body" }, ...body);
      this.#form.replaceChildren(
        h(
          "div",
          // A screen reader would otherwise learn of the dialog only when the focus came to it.
          { class: "head", role: leavesFocus && "alert" },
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
      if (!leavesFocus) this.#title.focus();
    }

    setWaiting(count: number) {
      this.#waiting.textContent = count > 0 ? `${count} more waiting` : "";
    }

    close() {
      const hasFocus = Boolean(this.shadowRoot?.activeElement);
      this.#dialog.close();
      this.remove();
      if (hasFocus) this.#field?.focus();
    }
  };

function button({ label, look, run }: Action) {
  const type = look === "primary" ? "submit" : "button";
  const element = h("button", { type, part: `button ${look ?? ""}` }, label);
  element.addEventListener("click", (event) => {
    if (isRepeatedClick(event)) event.preventDefault();
    else if (type === "button") run();
  });
  return element;
}

export const createDialogElement = (): DialogElement => create("mcp-dialog", dialogClass);
