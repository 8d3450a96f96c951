// Keys in addresses and headers. Servers take them in the query, in the path and before the host.

export const MASK = "•••";

const KEY_NAME = /key|token|secret|auth|pass|sig|credential/i;

/** A long run of letters and digits that is no word, or a UUID. */
const looksRandom = (text: string) =>
  /[\da-f]{8}(-[\da-f]{4}){3}|[a-z\d]{24}/i.test(text) ||
  text.split(/[^a-z\d]/i).some((run) => run.length >= 12 && /\d|[a-z][A-Z].*[a-z][A-Z]/.test(run)) ||
  (text.length >= 16 && /[A-Z]/.test(text) && /[a-z]/.test(text) && /\d/.test(text));

/** The address without any part that could be a key. One that has no such part is returned as it is. */
export function maskUrl(url: string): string {
  const [, scheme = "", user = "", host = "", path = "", query = "", fragment = ""] =
    /^([^/]*\/\/)?([^/?#]*@)?([^/?#]*)([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(url) ?? [];
  const maskedPath = path.replace(/[^/]+/g, (segment) =>
    looksRandom(segment) || segment.includes("=") ? MASK : segment,
  );
  const maskedQuery = query.replace(/([?&](?:[\w.-]{1,20}=(?=[^&=]))?)[^&]+/g, `$1${MASK}`);
  return scheme + (user && `${MASK}@`) + host + maskedPath + maskedQuery + (fragment && `#${MASK}`);
}

export const maskUrlsIn = (text: string): string => text.replace(/\b(?:https?|wss?):\/\/[^\s"]+/g, maskUrl);

interface Address {
  url: string;
  headers?: Record<string, string>;
}

/** Whether to ask before storing it. */
export const mayHoldSecret = ({ url, headers = {} }: Address): boolean =>
  maskUrl(url) !== url || Object.keys(headers).length > 0;

/** Whether a refusal is more likely about a key than about sign-in. `?tenant=a` is no key. */
export function hasKey({ url, headers = {} }: Address): boolean {
  const query = new URLSearchParams(url.split("?")[1]);
  const names = [...Object.keys(headers), ...query.keys()];
  return names.some((name) => KEY_NAME.test(name));
}
