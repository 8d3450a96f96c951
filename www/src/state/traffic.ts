// The log of protocol messages.
import { signal } from "@preact/signals";
import type { Client, ClientEvents } from "mcp-wasm-client";
import { asText, messageOf } from "../text.js";

const MAX_ENTRIES = 500;
const MAX_STRING = 2000;
const MAX_TEXT = 50_000;

export interface TrafficEntry {
  key: number;
  time: Date;
  server: string;
  direction: "in" | "out" | "warning";
  /** The method, which a response borrows from its request. */
  label: string;
  outcome?: "result" | "error";
  /** Milliseconds since the request, for a response. */
  elapsed?: number;
  text: string;
}

/** Newest first. */
export const traffic = signal<TrafficEntry[]>([]);

let nextKey = 0;
const watched = new WeakSet<Client>();

function record(entry: Omit<TrafficEntry, "key" | "time">) {
  traffic.value = [
    { ...entry, key: nextKey++, time: new Date() },
    ...traffic.value.slice(0, MAX_ENTRIES - 1),
  ];
}

export const recordWarning = (server: string, error: unknown) =>
  record({ server, direction: "warning", label: messageOf(error).slice(0, 200), text: messageOf(error) });

const shorten = (text: string, limit: number) =>
  text.length > limit ? `${text.slice(0, limit)}… (${text.length - limit} more characters)` : text;

export function watchTraffic(server: string, client: Client | undefined) {
  if (!client || watched.has(client)) return;
  watched.add(client);
  // Both sides number their own requests.
  const requests = { in: new Map<string, Sent>(), out: new Map<string, Sent>() };
  type Sent = { method: string; at: number };

  client.on("message", ({ direction, message }: ClientEvents["message"]) => {
    const json = JSON.stringify(
      message,
      (_, value) => (typeof value === "string" ? shorten(value, MAX_STRING) : value),
      2,
    );
    const entry = { server, direction, text: shorten(json, MAX_TEXT) };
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
  });
}
