// The MCP Apps that are running. An app saves through its server, so it has to end before that server goes.
import { signal } from "@preact/signals";
import type { ServerState } from "mcp-wasm-client/host";
import type { AppView } from "mcp-wasm-client/ui";

/** The servers whose apps can run. One that goes and comes back has a new value, so that its apps start afresh. */
export const appServers = signal<ReadonlyMap<string, symbol>>(new Map());

const serverOfView = new Map<AppView, string>();
const leaving = new Set<string>();

/** An app is read from its server, and so waits for it. Once shown, it stays through an outage. */
export function admitApps(servers: readonly ServerState[]) {
  const admitted = new Map<string, symbol>();
  for (const { name, status } of servers) {
    const stay = appServers.peek().get(name) ?? (status === "connected" && Symbol(name));
    if (stay && status !== "disabled" && !leaving.has(name)) admitted.set(name, stay);
  }
  appServers.value = admitted;
}

/** Returns the function that closes the view. */
export function trackApp(server: string, view: AppView) {
  serverOfView.set(view, server);
  return () => void view.close().then(() => serverOfView.delete(view));
}

/** Resolves once the apps of these servers have saved and ended. */
export async function closeApps(servers: string[]) {
  for (const server of servers) leaving.add(server);
  appServers.value = new Map([...appServers.value].filter(([server]) => !leaving.has(server)));
  const views = [...serverOfView].filter(([, server]) => servers.includes(server));
  await Promise.all(views.map(([view]) => view.close()));
  for (const server of servers) leaving.delete(server);
}
