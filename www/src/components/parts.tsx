// Small pieces that several views use.
import { type Signal, useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { MASK } from "../secrets.js";
import { openDialog } from "../state/view.js";
import { asText, messageOf } from "../text.js";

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

export const Check = ({ on, children }: { on: Signal<boolean>; children: ComponentChildren }) => (
  <label class="check">
    <input type="checkbox" checked={on.value} onChange={set(on, !on.value)} />
    {children}
  </label>
);

/** A URL field. `hidden` starts it as a password, for an address that may hold a key. */
export function AddressInput(props: { value: string; hidden: boolean; onChange(url: string): void }) {
  const hidden = useSignal(props.hidden);
  return (
    <div class="field">
      <label for="address">Address</label>
      <div class="row joined">
        <input
          id="address"
          {...(hidden.value ? { type: "password" as const } : { type: "url" as const })}
          required
          autocomplete="off"
          pattern={`(http|ws)s?://[^${MASK}]+`}
          title="The whole address, such as https://example.com/path"
          value={props.value}
          onInput={(event) => props.onChange(event.currentTarget.value)}
        />
        {hidden.value && (
          <button type="button" class="button" onClick={set(hidden, false)}>
            Show
          </button>
        )}
      </div>
    </div>
  );
}

export const closeModal = () => document.querySelector<HTMLDialogElement>("dialog.modal")?.close();

interface ModalProps {
  title: string;
  submitLabel: string;
  onSubmit(): void;
  /** It stands before the one that submits. */
  otherButton?: ComponentChildren;
  children: ComponentChildren;
}

export function Modal(props: ModalProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function submit(event: Event) {
    event.preventDefault();
    props.onSubmit();
  }
  return (
    <dialog ref={dialog} class="modal" aria-labelledby="modal-title" onClose={set(openDialog, undefined)}>
      <form onSubmit={submit}>
        <h2 id="modal-title">{props.title}</h2>
        {props.children}
        <footer>
          {props.otherButton}
          <button type="submit" class="button primary">
            {props.submitLabel}
          </button>
        </footer>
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

/** The props of a field whose text is a signal. */
export const boundTo = (text: Signal<string>) => ({
  value: text.value,
  onInput(event: { currentTarget: { value: string } }) {
    text.value = event.currentTarget.value;
  },
});

/** A click handler that ignores the second click of a double click, which may land on a new button. */
export const firstClick = (run: () => unknown) => (event: MouseEvent) => {
  if (event.detail < 2) run();
};
