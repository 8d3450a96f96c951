// A request that the user makes of a server, and what came of it.
import { useSignal } from "@preact/signals";
import type { Client } from "mcp-wasm-client";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { explain } from "../failures.js";
import { host } from "../state/servers.js";
import { Problem } from "./parts.js";

type Work = (client: Client, options: { signal: AbortSignal }) => Promise<ComponentChildren>;

export function clientOf(server: string): Client {
  const client = host.client(server);
  if (!client) throw new Error("The server is not connected.");
  return client;
}

/** The outcome of the latest request to a server, and the function that makes one. */
export function useRequest(server: string) {
  const outcome = useSignal<ComponentChildren>(null);
  const latest = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => latest.current?.abort(), []);
  async function request(work: Work) {
    latest.current?.abort();
    latest.current = new AbortController();
    const { signal } = latest.current;
    outcome.value = <p class="note">Loading…</p>;
    try {
      const result = await work(clientOf(server), { signal });
      if (!signal.aborted) outcome.value = <div class="card result">{result}</div>;
    } catch (error) {
      if (!signal.aborted) outcome.value = <Problem>{explain(error)}</Problem>;
    }
  }
  return [outcome.value, request] as const;
}
