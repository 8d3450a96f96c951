/** @type {() => string | undefined} */
export const address = () => globalThis.location?.href;

/** @type {(url: string, replace: boolean) => void} */
export const leave = (url, replace) => (replace ? location.replace(url) : location.assign(url));

/** @type {(url: string) => void} */
export const showAddress = (url) => history.replaceState(history.state, "", url);

/** @type {() => boolean} */
export const hasFocus = () => document.hasFocus();

/** @type {() => boolean} */
export const isClickActive = () => Boolean(navigator.userActivation?.isActive);

/** @type {(name: string, text: string) => void} */
export const keepInTab = (name, text) => sessionStorage.setItem(name, text);

/** @type {(name: string) => string | null} */
export function takeFromTab(name) {
  const text = sessionStorage.getItem(name);
  sessionStorage.removeItem(name);
  return text;
}

/**
 * Blank, so that it can be opened within a click, before the address to visit is known.
 * @type {() => Window | null}
 */
export const openPopup = () => window.open("about:blank", "_blank", "popup,width=520,height=720");

/** @type {(popup: Window, url: string) => void} */
export function navigate(popup, url) {
  // The MCP server chose that page, so it must not be able to navigate this one.
  popup.opener = null;
  popup.location.href = url;
}

/** @type {(popup: Window) => string} */
export const addressOf = (popup) => popup.location.href;
