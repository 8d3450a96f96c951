// A request that the user makes of a server, and what came of it.
import { type Signal, signal } from "@preact/signals";
import type { Client } from "mcp-wasm-client";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { explain } from "../failures.js";
import { exploredOn, getOrAdd } from "../state/explored.js";
import { host } from "../state/servers.js";
import { Problem } from "./parts.js";

type Work = (client: Client, options: { signal: AbortSignal }) => Promise<ComponentChildren>;

interface LatestRequest {
  outcome: Signal<ComponentChildren>;
  controller?: AbortController;
}

const newRequest = (): LatestRequest => ({ outcome: signal(null) });

export function clientOf(server: string): Client {
  const client = host.client(server);
  if (!client) throw new Error("The server is not connected.");
  return client;
}

/**
 * The outcome of the latest request to a server, and the function that makes one. With an `item` of Explore, both
 * outlive the view.
 */
export function useRequest(server: string, item?: string[]) {
  const own = useMemo(newRequest, []);
  useEffect(() => () => own.controller?.abort(), []);
  const latest = item ? getOrAdd(exploredOn(server).answers, JSON.stringify(item), newRequest) : own;
  const { outcome } = latest;
  async function request(work: Work) {
    latest.controller?.abort();
    latest.controller = new AbortController();
    const { signal } = latest.controller;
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
