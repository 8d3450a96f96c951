import type { Implementation } from "../../types/protocol.js";
import { asText } from "../dom.js";
import { createDialogElement, type DialogElement, type View } from "./element.js";

/** Who asks, and whether they still do. A callback's `context` is one. */
export interface DialogContext {
  /** The name that your app knows the server by. Prefer it: a server can call itself anything. */
  name?: string;
  /** The server's own account of itself, shown when there is no `name`. */
  server?: Implementation;
  /** Closes the dialog, or takes it out of the queue. Its promise rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** An open dialog, as the code that fills it sees it. */
export interface Dialog<Answer> {
  show(view: View): void;
  answer(answer: Answer): void;
  /** Aborted once the dialog has closed, for any reason. */
  signal: AbortSignal;
}

interface Question<Answer> {
  kind: "form" | "url" | "sampling" | "approval";
  /** The answer that Escape gives. */
  dismissed: Answer;
  render(dialog: Dialog<Answer>): void;
}

/** The first is on screen. */
const queue: { element: DialogElement; open(): void }[] = [];

/** Shows a dialog once those before it have closed. */
export function ask<Answer>(context: DialogContext, question: Question<Answer>): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const { signal, server } = context;
    signal?.throwIfAborted();
    const closed = new AbortController();
    const element = createDialogElement();
    element.setAttribute("kind", question.kind);

    function finish(settle: () => void) {
      if (closed.signal.aborted) return;
      closed.abort();
      element.close();
      const position = queue.indexOf(entry);
      queue.splice(position, 1);
      settle();
      // One abort may cancel many that are waiting. None of them should flash up.
      if (position === 0) queueMicrotask(showNext);
      countWaiting();
    }
    const answer = (value: Answer) => finish(() => resolve(value));

    function open() {
      try {
        const name = context.name ?? (asText(server?.title) || asText(server?.name) || "A server");
        element.open(name, () => answer(question.dismissed));
        question.render({ show: (view) => element.show(view), answer, signal: closed.signal });
      } catch (error) {
        finish(() => reject(error));
      }
    }

    const entry = { element, open };
    signal?.addEventListener("abort", () => finish(() => reject(signal.reason)), { signal: closed.signal });
    queue.push(entry);
    showNext();
  });
}

function showNext() {
  if (queue[0] && !queue[0].element.shadowRoot) queue[0].open();
  countWaiting();
}

function countWaiting() {
  queue[0]?.element.setWaiting(queue.length - 1);
}
