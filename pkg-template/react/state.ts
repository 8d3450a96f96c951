import { useMemo, useSyncExternalStore } from "react";
import type { CatalogueEntry, Host, HostEvents, ServerState } from "../host/types/host.js";

const NONE: readonly never[] = [];
const none = () => NONE;

/** Every server of the host, with its status. The component renders again when one changes. */
export function useServers(host: Host | undefined): readonly ServerState[] {
  return useHostList(host, readServers, SERVER_EVENTS);
}

/** The host's `catalogue()`. The component renders again when it changes. */
export function useTools(host: Host | undefined): readonly CatalogueEntry[] {
  return useHostList(host, readTools, TOOL_EVENTS);
}

const readServers = (host: Host) => host.servers();
const readTools = (host: Host) => host.catalogue();

const SERVER_EVENTS = ["status", "removed"] as const;
const TOOL_EVENTS = ["toolsChanged"] as const;

function useHostList<Item extends object>(
  host: Host | undefined,
  read: (host: Host) => readonly Item[],
  events: readonly (keyof HostEvents)[],
): readonly Item[] {
  const store = useMemo(() => {
    let snapshot: readonly Item[] = NONE;
    let isStale = true;
    return {
      subscribe(notify: () => void) {
        // It may have changed between the render and now.
        isStale = true;
        const onEvent = () => {
          isStale = true;
          notify();
        };
        const stops = events.map((event) => host?.on(event, onEvent));
        return () => {
          for (const stop of stops) stop?.();
        };
      },
      /** React needs the same array for as long as nothing in it has changed. */
      get() {
        if (!host || !isStale) return snapshot;
        isStale = false;
        const latest = read(host);
        if (!haveSameItems(latest, snapshot)) snapshot = latest;
        return snapshot;
      },
    };
  }, [host, read, events]);
  return useSyncExternalStore(store.subscribe, store.get, none);
}

const haveSameItems = (first: readonly object[], second: readonly object[]) =>
  first.length === second.length &&
  first.every((item, index) =>
    Object.entries(item).every(([key, value]) => value === Object(second[index])[key]),
  );
