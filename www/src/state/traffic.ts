// The log of protocol messages, and of all that went wrong around them.
import { signal } from "@preact/signals";
import { type ClientEvents, type ClientOptions, McpError } from "mcp-wasm-client";
import type { ServerState } from "mcp-wasm-client/host";
import { explain, explainToDevelopers } from "../failures.js";
import { maskEchoes, maskUrl } from "../secrets.js";
import { statusLabel } from "../server-status.js";
import { asText, shorten, tryParse } from "../text.js";

const MAX_ENTRIES = 500;
const MAX_LABEL = 200;
const MAX_STRING = 2000;
const MAX_TEXT = 50_000;

export interface TrafficEntry {
  time: Date;
  server: string;
  kind: "in" | "out" | "warning" | "failure" | "probe" | "status";
  /** For a message, its method, which a response borrows from its request. */
  label: string;
  /** A word on how a request ended. */
  outcome?: string;
  /** Whether that is a fault. */
  isFault?: boolean;
  /** Milliseconds since the request, for a response. */
  elapsed?: number;
  text: string;
}

/** Newest first. */
export const traffic = signal<TrafficEntry[]>([]);

function record(entry: Omit<TrafficEntry, "time">) {
  const recorded = { ...entry, label: shorten(entry.label, MAX_LABEL), time: new Date() };
  traffic.value = [recorded, ...traffic.peek().slice(0, MAX_ENTRIES - 1)];
  return recorded;
}

/** A server's messages hold what was typed for it, and its results. */
export function forgetMessages(server: string) {
  const isKept = (entry: TrafficEntry) =>
    entry.server !== server || (entry.kind !== "in" && entry.kind !== "out");
  traffic.value = traffic.peek().filter(isKept);
}

/** With the package's own words too, for whoever opens the entry to debug a server. */
function detailsOf(error: unknown): string {
  const [plain, technical] = [explain(error), shorten(explainToDevelopers(error), MAX_TEXT)];
  return plain === technical ? plain : `${plain}\n\nFor developers: ${technical}`;
}

export function recordWarning(server: string, error: unknown) {
  record({ server, kind: "warning", label: explain(error), text: detailsOf(error) });
}

export function recordFailure(server: string, label: string, error: unknown) {
  const outcome = error instanceof McpError ? error.kind : "error";
  record({ server, kind: "failure", label, outcome, isFault: true, text: detailsOf(error) });
}

const lastStatus = new Map<string, string>();

export function recordStatus(state: ServerState) {
  const { name: server, error } = state;
  const label = statusLabel(state);
  const text = error ? detailsOf(error) : label;
  if (lastStatus.get(server) === label + text) return;
  lastStatus.set(server, label + text);
  record({ server, kind: "status", label, text });
}

const DISCOVER = "server/discover";
const NOT_OFFERED = "not offered";
const PROBE_NOTE = "The page asked whether the server has this. Many do not, so it goes on to the next way.";

/** Whether this is how a sound server says that it speaks another revision or transport, or has no such document. */
function isProbe(verb: string, label: string, status: number | undefined): boolean {
  if (label === DISCOVER) return status === undefined || [400, 404, 405, 406, 415, 422].includes(status);
  if (label === "initialize" || label.includes("/.well-known/")) return status === 404 || status === 405;
  return verb !== "POST" && status === 405;
}

/** Its challenge and the start of its body. */
async function reasonOf(refusal: Response): Promise<string> {
  const reader = refusal.clone().body?.pipeThrough(new TextDecoderStream()).getReader();
  const start = await reader?.read().catch(() => undefined);
  reader?.cancel().catch(() => {});
  return [refusal.headers.get("www-authenticate"), start?.value].filter(Boolean).join("\n\n");
}

/** `send`, with each HTTP error and each request that gets no response recorded. */
export function loggingFetch(server: string, send: typeof fetch): typeof fetch {
  const logged: typeof fetch = async (input, init = {}) => {
    const started = performance.now();
    function recordRefusal(status?: number) {
      const verb = init.method ?? "GET";
      const method = typeof init.body === "string" && Object(tryParse(init.body)).method;
      const url = maskUrl(`${input}`);
      const label = asText(method || `${verb} ${url.replace(/^\w+:\/\/[^/]*/, "")}`);
      const outcome = status ? `HTTP ${status}` : "no response";
      const entry = {
        server,
        label,
        text: `${verb} ${url}\n${outcome}`,
        elapsed: performance.now() - started,
      };
      return isProbe(verb, label, status)
        ? record({ ...entry, kind: "probe", outcome: NOT_OFFERED, text: `${PROBE_NOTE}\n\n${entry.text}` })
        : record({ ...entry, kind: "failure", outcome, isFault: true });
    }
    const response = await send(input, init).catch((error) => {
      if (!init.signal?.aborted) recordRefusal();
      throw error;
    });
    if (response.status < 400) return response;
    const entry = recordRefusal(response.status);
    reasonOf(response).then((reason) => {
      entry.text += reason && `\n\n${shorten(maskEchoes(reason, `${input}`, init), MAX_STRING)}`;
    });
    return response;
  };
  // The relay's fetch has a property that the client reads.
  return Object.assign(logged, send);
}

/** An `intercept` that records the failures which leave no response behind, such as a timeout. */
export const failureRecorder =
  (server: string): ClientOptions["intercept"] =>
  (request, next) =>
    next(request).catch((error) => {
      if (error instanceof McpError && error.kind !== "rpc") recordFailure(server, request.method, error);
      throw error;
    });

/** Images make long strings, which would push the rest of a message out of the entry. */
function describeMessage(message: unknown): string {
  const lines = asText(message).split("\n");
  return shorten(lines.map((line) => shorten(line, MAX_STRING)).join("\n"), MAX_TEXT);
}

/** A `message` listener for one client. */
export function messageRecorder(server: string) {
  // Both sides number their own requests.
  const requests = { in: new Map<string, Sent>(), out: new Map<string, Sent>() };
  type Sent = { method: string; at: number };

  return ({ direction, message }: ClientEvents["message"]) => {
    const entry = { server, kind: direction, text: describeMessage(message) };
    const id = "id" in message ? asText(message.id) : undefined;
    if ("method" in message) {
      const method = asText(message.method);
      if (id) requests[direction].set(id, { method, at: performance.now() });
      return void record({ ...entry, label: method });
    }
    const asked = requests[direction === "in" ? "out" : "in"];
    const request = asked.get(id ?? "");
    asked.delete(id ?? "");
    const isFault = "error" in message && request?.method !== DISCOVER;
    record({
      ...entry,
      label: request?.method ?? "response",
      outcome: "error" in message ? (isFault ? "error" : NOT_OFFERED) : "result",
      isFault,
      elapsed: request && performance.now() - request.at,
    });
  };
}
