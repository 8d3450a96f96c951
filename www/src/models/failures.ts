// What went wrong with a model's API, from whatever its library threw.
import { MASK, maskUrl, maskUrlsIn } from "../secrets.js";
import { shorten, tryParse } from "../text.js";
import type { Endpoint } from "./types.js";

const MAX_REASON_LENGTH = 400;
const MAX_NESTING = 8;

export class UnreachableError extends Error {}

export class WebPageError extends Error {}

/** Its message is for the user. */
export class NotSentError extends Error {}

/** The API's own sentence. Each API and each library wraps it in other objects, or in JSON text. */
export function reasonIn(value: unknown, depth = 0): string {
  if (!value || depth > MAX_NESTING) return "";
  if (typeof value !== "string") {
    const { error, message, detail, msg, 0: first } = Object(value);
    return reasonIn(error, depth + 1) || reasonIn(message ?? detail ?? msg ?? first, depth + 1);
  }
  if (/^\s*</.test(value)) return "";
  const wrapped = tryParse(value.replace(/^got status: [^{]*/, ""));
  return wrapped instanceof Object ? reasonIn(wrapped, depth + 1) : value.trim();
}

const statusOf = (error: unknown): number | undefined => Object(error).status;

const isCausedBy = (error: unknown, kind: new () => Error) =>
  error instanceof kind || Object(error).cause instanceof kind;

const BAD_REQUEST = [400, 413, 415, 422];

const isBadRequest = (error: unknown) => BAD_REQUEST.includes(statusOf(error) ?? 0);

/** Whether sending less could help. An API may also say that it is too much within a stream, or as its own fault. */
export const mayBeAboutContent = (error: unknown): boolean =>
  isBadRequest(error) || /\bcontext\b(?! deadline)|too (long|large)/i.test(reasonIn(error));

/** Whether the API says that it refuses an image, a sound or a file. llama.cpp does that with status 500. */
export const isAboutMedia = (error: unknown): boolean =>
  (isBadRequest(error) || (statusOf(error) ?? 500) === 500) &&
  /(?<![a-z])(images?|audio|multi-?modal|vision|media.type|mime.?type)(?![a-z])/i.test(reasonIn(error));

export const describeRetry = (status: number | undefined) =>
  status === undefined ? "The model's service could not be reached." : summarize(status);

export function describeFailure(error: unknown, { baseUrl, key }: Endpoint): string {
  const address = maskUrl(baseUrl);
  if (error instanceof NotSentError) return `Nothing was sent. ${error.message}`;
  if (isCausedBy(error, UnreachableError)) {
    if (!navigator.onLine) return `Could not reach ${address}. This device is offline.`;
    return `Could not reach ${address}. Check that it is running there, and that it allows requests from ${location.origin} (CORS).`;
  }
  if (isCausedBy(error, WebPageError)) {
    return `${address} answered with a web page, not as a model's API. Check the address.`;
  }
  // The stream was cut, or held something else than JSON. The library's words for that help nobody.
  if (isCausedBy(error, TypeError) || isCausedBy(error, SyntaxError)) {
    return "The model's answer broke off, or could not be read.";
  }
  const status = statusOf(error);
  const said = maskUrlsIn(key ? reasonIn(error).replaceAll(key, MASK) : reasonIn(error));
  const reason = said && said !== `${status}` ? ` It said: ${shorten(said, MAX_REASON_LENGTH)}` : "";
  return summarize(status) + reason;
}

function summarize(status: number | undefined): string {
  if (status === undefined) return "The model's service could not finish its answer.";
  if (status === 401 || status === 403) return "The key is missing or was refused.";
  if (status === 404) return "The service has no such model, or the address is wrong.";
  if (status === 429) return "The service is limiting requests, or your quota is used up.";
  if (status >= 500) return `The model's service has a fault or is busy (HTTP ${status}).`;
  return `The model's service refused the request (HTTP ${status}).`;
}
