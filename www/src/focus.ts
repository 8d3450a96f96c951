// When the focused control leaves the page, a browser drops the focus on the body, and a keyboard user starts over.

const ancestorsOf = (element: HTMLElement): HTMLElement[] =>
  element.parentElement ? [element.parentElement, ...ancestorsOf(element.parentElement)] : [];

/** Gives the focus to the nearest thing that held that control, from where Tab goes on. */
export function keepFocusWithin(root: HTMLElement) {
  let focused: HTMLElement | undefined;
  let holders: HTMLElement[] = [];
  root.addEventListener("focusin", ({ target }) => {
    // A dialog gives the focus back to its opener, and so that is the one to watch.
    if (!(target instanceof HTMLElement) || target.closest("dialog")) return;
    [focused, holders] = [target, ancestorsOf(target)];
  });
  new MutationObserver(() => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const holder = holders.find((candidate) => candidate.checkVisibility());
    if (holder) focusOnce(holder);
  }).observe(root, { childList: true, subtree: true });
}

function focusOnce(element: HTMLElement) {
  if (!element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
}
