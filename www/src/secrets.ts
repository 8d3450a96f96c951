// Keys in addresses and headers. Servers take them in the query, in the path and before the host.

export const MASK = "•••";

const KEY_NAME = /key|token|secret|auth|pass|sig|credential/i;

/** Such as "sse", "GitHub", "OpenAI", "context7", "v1beta" and "20250618". */
const SHORT_NAME = /^(([A-Z]?[a-z]{2,}){1,2}([A-Z]{2,3}|\d{0,2})|v\d+[a-z]*\d?|\d{1,8})$/;
const LONG_NAME = /^[A-Z]?[a-z]{11,22}$/;
const UNPRONOUNCEABLE = /[^aeiouy\d]{6}/i;

const isName = (run: string) =>
  (run.length < 12 ? SHORT_NAME : LONG_NAME).test(run) && !UNPRONOUNCEABLE.test(run);

/** Keys come in too many shapes to list, so it is the parts that read as names which are let through. */
function mayBeKey(segment: string): boolean {
  const unread = segment.split(/[^a-z\d]+/i).filter((run) => !isName(run));
  // A few odd characters are common, as in "gpt-4o" and "k8s".
  return segment.includes("=") || unread.join("").length >= 6;
}

/** The address without any part that could be a key. One that has no such part is returned as it is. */
export function maskUrl(url: string): string {
  const [, scheme = "", user = "", host = "", path = "", query = "", fragment = ""] =
    /^([^/]*\/\/)?([^/?#]*@)?([^/?#]*)([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(url) ?? [];
  const maskedPath = path.replace(/[^/]+/g, (segment) => (mayBeKey(segment) ? MASK : segment));
  const maskedQuery = query.replace(/([?&](?:[\w.-]{1,20}=(?=[^&=]))?)[^&]+/g, `$1${MASK}`);
  return scheme + (user && `${MASK}@`) + host + maskedPath + maskedQuery + (fragment && `#${MASK}`);
}

export const maskUrlsIn = (text: string): string => text.replace(/\b(?:https?|wss?):\/\/[^\s"]+/g, maskUrl);

/** Also masks a path that stands alone, as in "Cannot POST /key/mcp". */
export const maskUrlsAndPathsIn = (text: string): string =>
  text.replace(/\b(?:https?|wss?):\/\/[^\s"]+|(?<![\w<])\/[^\s"<]+/g, maskUrl);

const PROTOCOL_HEADER = /^(accept|content-type|mcp-(protocol-version|method|name))$/;

/** A refusal's text, without whatever it repeats of the request that could be a key or a token. */
export function maskEchoes(text: string, url: string, { headers, body }: RequestInit): string {
  const sent = [...new Headers(headers)].filter(([name]) => !PROTOCOL_HEADER.test(name));
  const form = /^\w+=/.test(`${body}`) ? [...new URLSearchParams(`${body}`)] : [];
  const secrets = [
    ...sent.map(([, value]) => value.replace(/^\w+ /, "")),
    ...form.filter(([name]) => /token$|^code|secret/.test(name)).map(([, value]) => value),
    ...new URL(url).searchParams.values(),
    ...new URL(url).pathname.split("/").filter(mayBeKey),
  ].filter((secret) => secret.length >= 4);
  return maskUrlsAndPathsIn(secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text));
}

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

/** Whether a part of the URL is no name. It may be a key, or the id of a tenant whose users sign in. */
export const mayHaveKeyInUrl = ({ url }: Address): boolean =>
  url
    .replace(/^\w+:\/\/[^/?#]*/, "")
    .split(/[/?&=#]/)
    .some(mayBeKey);
