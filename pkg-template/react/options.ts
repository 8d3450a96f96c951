// Options that are written anew at each render, for a host that outlives them.
import type { ServerConfig } from "../host/types/config.js";
import type { Host, HostOptions } from "../host/types/host.js";

type Servers = HostOptions["servers"];

/** The options as they are now, but each callback passes its calls on to its latest version. */
export function withLatestFunctions(latest: () => HostOptions): HostOptions {
  const { clientOptions } = latest();
  const servers = Object.keys(latest().servers ?? {}).map((name) => [
    name,
    latestConfig(() => latest().servers, name),
  ]);
  const options = forwarding(latest);
  if (isPlainObject(options.servers)) options.servers = Object.fromEntries(servers);
  // An instance of a class has methods that a copy would lack.
  if (!isPlainObject(clientOptions)) return options;
  return { ...options, clientOptions: forwarding(() => Object(latest().clientOptions)) };
}

/** Each of the app's functions passes its calls on to its latest `execute`. */
function latestConfig(latest: () => Servers, name: string): ServerConfig {
  const config = latest()[name] as ServerConfig;
  const first = Object(config).functions;
  if (!isPlainObject(first)) return config;
  const functions = Object.entries(first).map(([key, tool]) => {
    const latestTool = () => Object(latest()[name]).functions?.[key] ?? tool;
    return [key, isPlainObject(tool) ? forwarding(latestTool) : tool];
  });
  return { ...config, functions: Object.fromEntries(functions) };
}

function forwarding<Options extends object>(latest: () => Options): Options {
  const entries = Object.entries(latest()).map(([key, first]) => {
    if (typeof first !== "function") return [key, first];
    const forward = (...values: unknown[]) => (Object(latest())[key] ?? first)(...values);
    // A function may have properties that matter, as relayFetch()'s has.
    return [key, Object.assign(forward, first)];
  });
  return Object.fromEntries(entries);
}

/** Servers whose config is the same are left alone, along with any switch that the user has set on them. */
export async function updateServers(host: Host, previous: Servers, latest: () => Servers) {
  const next = latest();
  if (previous === next) return;
  const present = new Map(host.servers().map(({ name, config }) => [name, config]));
  const removed = [...present.keys()].filter(
    (name) => Object.hasOwn(previous, name) && !Object.hasOwn(next, name),
  );
  const changed = Object.entries(next).filter(([name, config]) => !isSame(previous[name], config));
  await Promise.all([
    ...removed.map((name) => host.removeServer(name)),
    ...changed.map(([name, config]) =>
      // Replacing a server would also drop its connection, its cache and its approvals.
      isSameServer(present.get(name), config)
        ? host.setServerEnabled(name, !config.disabled)
        : host.addServer(name, latestConfig(latest, name)),
    ),
  ]);
}

const isSameServer = (present: ServerConfig | undefined, next: ServerConfig) =>
  present && next && isSame({ ...present, disabled: false }, { ...next, disabled: false });

/** Functions count as the same. One that is written inline is new at each render, and would reconnect for ever. */
function isSame(first: unknown, second: unknown): boolean {
  if (Object.is(first, second) || (typeof first === "function" && typeof second === "function")) return true;
  const [before, after] = [contentsOf(first), contentsOf(second)];
  if (!before || !after || before.size !== after.size) return false;
  return [...before].every(([key, value]) => after.has(key) && isSame(value, after.get(key)));
}

/** `undefined` for what has an identity of its own, such as a client or a worker. */
function contentsOf(value: unknown): Map<unknown, unknown> | undefined {
  if (value instanceof Headers || value instanceof Map) return new Map(value);
  if (value instanceof URL) return new Map([["href", value.href]]);
  const isData = Array.isArray(value) || (isPlainObject(value) && typeof value.close !== "function");
  return isData ? new Map(Object.entries(value)) : undefined;
}

const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" &&
  value !== null &&
  [Object.prototype, null].includes(Object.getPrototypeOf(value));
