// What adding a pasted URL or config file would do.
import { type ConfigInput, type ConfigProblem, parseConfig } from "mcp-wasm-client/host";
import { maskUrl, mayHoldSecret } from "../secrets.js";
import { configOf, type RemoteConfig } from "./saved-servers.js";
import { freeName, putServer, storesSecret } from "./server-changes.js";
import { servers, setupOf } from "./servers.js";
import { isExample } from "./site.js";

export interface PastedServer {
  name: string;
  config: RemoteConfig;
  /** `known` is there already. `update` is there with other headers, or with another key in its URL. */
  effect: "add" | "update" | "known";
  /** It may hold a secret, and the user has not yet agreed to store one for this server. */
  asksToStore: boolean;
}

export interface Pasted {
  servers: PastedServer[];
  problems: ConfigProblem[];
  /** The variables to ask for. */
  variables: ConfigInput[];
}

export const NOTHING_PASTED: Pasted = { servers: [], problems: [], variables: [] };

export const isBareUrl = (text: string) => /^["']?([a-z]+:\/\/|[\w.-]+(:\d+)?(\/|$))\S*$/.test(text.trim());

export async function readPasted(text: string, values: Map<string, string>): Promise<Pasted> {
  if (!text.trim()) return NOTHING_PASTED;
  const given = Object.fromEntries([...values].filter(([, value]) => value));
  const [parsed, bare] = await Promise.all([parseConfig(text, { variables: given }), parseConfig(text)]);
  const local = await localServers(text, bare.problems);
  const isUsable = ({ server }: ConfigProblem) => server === undefined || !local.includes(server);
  const message = "It runs as a local program, which a web page cannot start.";

  const found = Object.entries(parsed.servers).flatMap(([name, config]) => {
    if (!("url" in config)) return [];
    const usesVariables = JSON.stringify(config) !== JSON.stringify(bare.servers[name]);
    const match = matchExisting(name, config, !isBareUrl(text));
    const isAgreed = match.effect === "update" && storesSecret(name);
    return [{ ...match, config, asksToStore: !isAgreed && (usesVariables || mayHoldSecret(config)) }];
  });
  return {
    servers: found,
    problems: [...parsed.problems.filter(isUsable), ...local.map((server) => ({ server, message }))],
    variables: inputsFor(bare.problems.filter(isUsable)),
  };
}

const missingIn = (problems: ConfigProblem[]) =>
  [...new Set(problems.flatMap(({ missing }) => missing ?? []))].sort();

function inputsFor(problems: ConfigProblem[]): ConfigInput[] {
  const described = problems.flatMap(({ inputs }) => inputs ?? []);
  return missingIn(problems).map(
    (name) => described.find((input) => input.name === name) ?? { name, secret: true },
  );
}

/** An entry shows its kind only once its variables have values, so they get stand-ins. */
async function localServers(text: string, problems: ConfigProblem[]): Promise<string[]> {
  const variables = Object.fromEntries(missingIn(problems).map((name) => [name, "unknown"]));
  const entries = Object.entries((await parseConfig(text, { variables })).servers);
  return entries.filter(([, config]) => !("url" in config)).map(([name]) => name);
}

/** A bare URL updates nothing: with another key, it may well be a second account. */
function matchExisting(name: string, config: RemoteConfig, mayUpdate: boolean) {
  const own = servers.value.filter((server) => !isExample(server.name));
  const accessOf = ({ url, headers = {} }: RemoteConfig) => JSON.stringify([url, headers]);
  const endpointOf = ({ url }: RemoteConfig) => maskUrl(url).split("?")[0];
  const known = own.find((server) => accessOf(configOf(server)) === accessOf(config));
  if (known) return { name: known.name, effect: "known" } as const;
  const namesake = own.find((server) => server.name === name);
  const updates = mayUpdate && namesake && endpointOf(configOf(namesake)) === endpointOf(config);
  return { name, effect: updates ? "update" : "add" } as const;
}

export function addPasted(pasted: Pasted, { storeSecrets }: { storeSecrets: boolean }) {
  for (const { name, config, effect, asksToStore } of pasted.servers) {
    const remember = storeSecrets || !asksToStore;
    const old = setupOf(name);
    if (effect === "add") putServer(freeName(name), { config, relayed: false }, { remember });
    if (effect === "update" && old) {
      // The user's switches stay as they are.
      const updated = { ...old.config, url: config.url, headers: config.headers };
      putServer(name, { ...old, config: updated }, { remember });
    }
  }
}
