import { useEffect, useRef, useState } from "react";
import { createHost } from "../host/create-host.js";
import type { Host, HostOptions } from "../host/types/host.js";
import { updateServers, withLatestFunctions } from "./options.js";

interface Running {
  host: Host;
  /** The option as the host last heard it. */
  servers: HostOptions["servers"];
}

/**
 * One host for as long as the component is mounted and `user` names the same person.
 * It is `undefined` on the server, and until `createHost()`
 * has resolved. `options` may be a new object at each render: changes to `servers` are applied, and the latest
 * callbacks are the ones called. Invalid options are thrown to the nearest error boundary.
 *
 * A `clientOptions` function is used for the next connection, and an open one keeps its callbacks. Passing back the
 * `config` that `useServers()` gave changes nothing. Under StrictMode each server is connected once.
 */
export function useHost(options: HostOptions): Host | undefined {
  const latest = useRef(options);
  const running = useRef<Running | undefined>(undefined);
  const user = typeof options.user === "string" ? options.user : undefined;
  const [shown, setShown] = useState<{ host: Host; user: string | undefined }>();
  const [failure, setFailure] = useState<{ error: unknown }>();

  useEffect(() => {
    latest.current = options;
    const current = running.current;
    if (!current) return;
    const previous = current.servers;
    current.servers = options.servers;
    updateServers(current.host, previous, () => latest.current.servers).catch((error) => {
      if (running.current === current) setFailure({ error });
    });
  });

  useEffect(() => {
    let isMounted = true;
    // A host that is closing must not use the next user's callbacks.
    let last = latest.current;
    async function start() {
      // StrictMode unmounts at once and mounts again. No server should see two connections for that.
      await Promise.resolve();
      if (!isMounted) return;
      const { servers } = latest.current;
      const started = await createHost(withLatestFunctions(() => (isMounted ? latest.current : last)));
      if (!isMounted) return started.close();
      running.current = { host: started, servers };
      setShown({ host: started, user });
    }
    start().catch((error) => isMounted && setFailure({ error }));
    return () => {
      isMounted = false;
      last = latest.current;
      running.current?.host.close();
      running.current = undefined;
      setShown(undefined);
    };
  }, [user]);

  if (failure) throw failure.error;
  return shown?.user === user ? shown?.host : undefined;
}
