// Small pieces that several views use.
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { openDialog } from "../state/view.js";
import { asText, messageOf } from "../text.js";

/** Holds one of the package's custom elements, made once. Give it a `key` to have it made again. */
export function Mount({ create, class: className }: { create(): HTMLElement; class?: string }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current?.replaceChildren(create()), []);
  return <div ref={holder} class={className} />;
}

/** Keeps data of an unexpected shape from taking the rest of the page down. */
export function Contained({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary();
  return error ? <Problem>This could not be shown. {messageOf(error)}</Problem> : children;
}

export const Problem = ({ children }: { children: ComponentChildren }) => (
  <div class="problem" role="alert">
    {children}
  </div>
);

export const Code = ({ value }: { value: unknown }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
  <pre tabIndex={0}>{asText(value)}</pre>
);

export function Switch({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): void }) {
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-label={label}
      aria-checked={on}
      onClick={() => onChange(!on)}
    />
  );
}

export const closeModal = () => document.querySelector<HTMLDialogElement>("dialog.modal")?.close();

export function Modal(props: { title: string; onSubmit(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const closed = () => {
    openDialog.value = undefined;
  };
  function submit(event: Event) {
    event.preventDefault();
    props.onSubmit();
  }
  return (
    <dialog ref={dialog} class="modal" aria-labelledby="modal-title" onClose={closed}>
      <form onSubmit={submit}>
        <h2 id="modal-title">{props.title}</h2>
        {props.children}
        <button type="button" class="icon-button close" aria-label="Close" onClick={closeModal}>
          <X />
        </button>
      </form>
    </dialog>
  );
}

/** An event handler that sets a signal. */
export const set =
  <Value,>(target: { value: Value }, value: NoInfer<Value>) =>
  () => {
    target.value = value;
  };
