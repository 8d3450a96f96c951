// What adding a pasted URL or config file would do.
import { type ConfigInput, type ConfigProblem, parseConfig, type RemoteServer } from "mcp-wasm-client/host";
import { maskUrl, mayHoldSecret } from "../secrets.js";
import type { RemoteConfig } from "./saved-servers.js";
import { changeServer } from "./server-changes.js";
import {
  accessOf,
  freeName,
  putSetup,
  readSetups,
  type ServerSetup,
  storesSecret,
  withAccess,
} from "./setups.js";
import { isExample } from "./site.js";
import { offerUndo } from "./view.js";

/** A server as it will be once the paste is added. */
export interface PastedServer {
  name: string;
  setup: ServerSetup;
  /** `known` is there already. `update` is there with other headers, another key in its URL or another client id. */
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

  const existing = readSetups();
  const taken = new Set(existing.keys());
  const found = Object.entries(parsed.servers).flatMap(([name, config]): PastedServer[] => {
    if (!("url" in config)) return [];
    const clientId = parsed.problems.find((problem) => problem.server === name && problem.clientId)?.clientId;
    const setup = { config, clientId, relayed: false, storesKeys: false };
    const hasSecret = mayHoldSecret(config) || JSON.stringify(config) !== JSON.stringify(bare.servers[name]);
    // A bare URL updates nothing: with another key, it may well be a second account.
    const match =
      findKnown(setup, existing) ?? (!isBareUrl(text) && findUpdate(name, setup, hasSecret, existing));
    if (match) return [match];
    const newName = freeName(name, taken);
    taken.add(newName);
    return [{ name: newName, setup, effect: "add", asksToStore: hasSecret }];
  });
  const problems = parsed.problems.filter((problem) => isUsable(problem) && !problem.clientId);
  return {
    servers: found,
    problems: [...problems, ...local.map((server) => ({ server, message }))],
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

type Setups = ReadonlyMap<string, ServerSetup>;

const signInOf = ({ config: { url, headers = {} }, clientId }: ServerSetup) =>
  JSON.stringify([url, Object.entries(headers).sort(), clientId]);

function findKnown(pasted: ServerSetup, existing: Setups): PastedServer | undefined {
  const known = [...existing].find(
    ([name, setup]) => !isExample(name) && signInOf(setup) === signInOf(pasted),
  );
  return known && { name: known[0], setup: known[1], effect: "known", asksToStore: false };
}

const endpointOf = ({ url }: RemoteConfig) => maskUrl(url).split("?")[0];

/** The user's switches stay as they are, and so does whatever the file does not mention. */
function findUpdate(name: string, pasted: ServerSetup, hasSecret: boolean, existing: Setups) {
  const old = existing.get(name);
  if (!old || isExample(name) || endpointOf(old.config) !== endpointOf(pasted.config)) return undefined;
  const config = { ...old.config, ...mergeAccess(old.config, pasted.config) };
  const setup = { ...old, config, clientId: pasted.clientId ?? old.clientId };
  const effect = signInOf(setup) === signInOf(old) ? "known" : "update";
  const asksToStore = !storesSecret(old) && (hasSecret || !old.storesKeys);
  return { name, setup, effect, asksToStore } satisfies PastedServer;
}

function mergeAccess(old: RemoteServer, pasted: RemoteServer): RemoteServer {
  const named = Object.keys(pasted.headers ?? {}).map((name) => name.toLowerCase());
  const kept = Object.entries(old.headers ?? {}).filter(([name]) => !named.includes(name.toLowerCase()));
  const headers = kept.length > 0 ? { ...Object.fromEntries(kept), ...pasted.headers } : pasted.headers;
  const url = new URL(pasted.url);
  const pairs = new URL(old.url).search.slice(1).split("&");
  const keptPairs = pairs.filter((pair) => pair && !url.searchParams.has(pair.replace(/=.*/, "")));
  if (keptPairs.length === 0) return { url: pasted.url, headers };
  url.search = [url.search, ...keptPairs].filter(Boolean).join("&");
  return { url: url.href, headers };
}

export function addPasted(pasted: Pasted, { storeSecrets }: { storeSecrets: boolean }) {
  for (const { name, setup, effect, asksToStore } of pasted.servers) {
    const storesKeys = storeSecrets || !asksToStore;
    const old = readSetups().get(name);
    if (effect === "add") putSetup(name, { ...setup, storesKeys });
    if (effect === "update" && old) {
      changeServer(name, withAccess(setup, accessOf(setup.config), storesKeys));
      offerUndo(`${name} was updated.`, () => changeServer(name, old));
    }
  }
}
