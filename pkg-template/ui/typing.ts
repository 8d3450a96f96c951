// Whether the user is in the middle of writing something, which a dialog must not interrupt.

const finishedForms = /* @__PURE__ */ new WeakSet<HTMLFormElement>();

/** The text field that has the focus, inside shadow roots too. */
export function focusedTextField(): HTMLElement | undefined {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  const notForText = "[type=checkbox], [type=radio], [type=range], [type=button], [type=submit]";
  return element?.matches(`:read-write:not(${notForText})`) ? (element as HTMLElement) : undefined;
}

export function holdsUnsentText(field: HTMLElement): boolean {
  const { form, value = field.textContent } = field as Partial<HTMLInputElement>;
  return Boolean(value) && !(form && finishedForms.has(form));
}

/** A form keeps its text once it is submitted, but until the next edit nobody is writing it. */
export function finishTyping(form: HTMLFormElement) {
  finishedForms.add(form);
  form.addEventListener("input", () => finishedForms.delete(form), { once: true });
}

export const typesCharacter = (event: KeyboardEvent): boolean =>
  /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
