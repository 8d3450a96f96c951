// The log of protocol messages, and of all that went wrong around them.
import { signal } from "@preact/signals";
import { type ClientEvents, type ClientOptions, McpError } from "mcp-wasm-client";
import type { ServerState } from "mcp-wasm-client/host";
import { explain, explainToDevelopers } from "../failures.js";
import { maskUrl } from "../secrets.js";
import { statusLabel } from "../server-status.js";
import { asText, shorten, tryParse } from "../text.js";

const MAX_ENTRIES = 500;
const MAX_LABEL = 200;
const MAX_STRING = 2000;
const MAX_TEXT = 50_000;

export interface TrafficEntry {
  key: number;
  time: Date;
  server: string;
  kind: "in" | "out" | "warning" | "failure" | "status";
  /** For a message, its method, which a response borrows from its request. */
  label: string;
  /** A word on how a request ended. All but "result" are failures. */
  outcome?: string;
  /** Milliseconds since the request, for a response. */
  elapsed?: number;
  text: string;
}

/** Newest first. */
export const traffic = signal<TrafficEntry[]>([]);

let nextKey = 0;

function record(entry: Omit<TrafficEntry, "key" | "time">) {
  const label = shorten(entry.label, MAX_LABEL);
  traffic.value = [
    { ...entry, label, key: nextKey++, time: new Date() },
    ...traffic.value.slice(0, MAX_ENTRIES - 1),
  ];
}

/** With the package's own words too, for whoever opens the entry to debug a server. */
function detailsOf(error: unknown): string {
  const [plain, technical] = [explain(error), shorten(explainToDevelopers(error), MAX_TEXT)];
  return plain === technical ? plain : `${plain}\n\nFor developers: ${technical}`;
}

export const recordWarning = (server: string, error: unknown) =>
  record({ server, kind: "warning", label: explain(error), text: detailsOf(error) });

const lastStatus = new Map<string, string>();

export function recordStatus(state: ServerState) {
  const { name: server, error } = state;
  const label = statusLabel(state);
  const text = error ? detailsOf(error) : label;
  if (lastStatus.get(server) === label + text) return;
  lastStatus.set(server, label + text);
  record({ server, kind: "status", label, text });
}

/** `send`, with each HTTP error and each request that gets no response recorded. */
export function loggingFetch(server: string, send: typeof fetch): typeof fetch {
  const logged: typeof fetch = async (input, init = {}) => {
    const started = performance.now();
    function recordFailure(outcome: string) {
      const verb = init.method ?? "GET";
      const method = typeof init.body === "string" && Object(tryParse(init.body)).method;
      const url = maskUrl(`${input}`);
      const label = asText(method || `${verb} ${url.replace(/^\w+:\/\/[^/]*/, "")}`);
      const text = `${verb} ${url}\n${outcome}`;
      const elapsed = performance.now() - started;
      record({ server, kind: "failure", label, outcome, elapsed, text });
    }
    const response = await send(input, init).catch((error) => {
      if (!init.signal?.aborted) recordFailure("no response");
      throw error;
    });
    if (response.status >= 400) recordFailure(`HTTP ${response.status}`);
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
      if (error instanceof McpError && error.kind !== "rpc") {
        record({
          server,
          kind: "failure",
          label: request.method,
          outcome: error.kind,
          text: detailsOf(error),
        });
      }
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
      return record({ ...entry, label: method });
    }
    const asked = requests[direction === "in" ? "out" : "in"];
    const request = asked.get(id ?? "");
    asked.delete(id ?? "");
    record({
      ...entry,
      label: request?.method ?? "response",
      outcome: "error" in message ? "error" : "result",
      elapsed: request && performance.now() - request.at,
    });
  };
}
