// What the servers list, and which lists could not be had.
import { signal, useSignal } from "@preact/signals";
import { type Client, McpError } from "mcp-wasm-client";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { explain } from "../failures.js";
import { troubleOf } from "../server-status.js";
import { exploredOn, getOrAdd } from "../state/explored.js";
import { signInIds } from "../state/host-sync.js";
import { catalogue, host, servers } from "../state/servers.js";
import type { Kind } from "../state/view.js";
import { asText } from "../text.js";
import { PromptRunner, ResourceReader, TemplateReader, ToolRunner } from "./explorer-actions.js";

const METHOD_NOT_FOUND = -32601;

export interface Listed {
  server: string;
  /** A name or a URI, unique on its server. */
  id: string;
  about: { name: string; title?: string; description?: string };
  action: ComponentChildren;
}

export interface Listing {
  entries: Listed[];
  failures: { message: string; retry?(): void }[];
  isLoading: boolean;
}

interface Outcome {
  entries: Listed[];
  failure?: string;
}

interface Source {
  noun: string;
  list(client: Client, server: string, signal: AbortSignal): Promise<Listed[]>;
}

/** Each server's client is asked, since the host's own lists leave out a server whose list failed. */
const SOURCES: Record<Kind, Source[]> = {
  tools: [],
  resources: [
    {
      noun: "resources",
      list: async (client, server, signal) =>
        (await client.listResources({}, { signal })).resources.map((about) => ({
          server,
          about,
          id: asText(about.uri),
          action: <ResourceReader server={server} uri={about.uri} />,
        })),
    },
    {
      noun: "resource templates",
      list: async (client, server, signal) =>
        (await client.listResourceTemplates({}, { signal })).resourceTemplates.map((about) => ({
          server,
          about,
          id: asText(about.uriTemplate),
          action: <TemplateReader server={server} uriTemplate={about.uriTemplate} />,
        })),
    },
  ],
  prompts: [
    {
      noun: "prompts",
      list: async (client, server, signal) =>
        (await client.listPrompts({}, { signal })).prompts.map((about) => ({
          server,
          about,
          id: asText(about.name),
          action: <PromptRunner server={server} prompt={about} />,
        })),
    },
  ],
};

/** Many servers with resources have no handler for templates. */
const meansNone = (error: unknown) =>
  error instanceof McpError && (error.kind === "unsupported" || error.code === METHOD_NOT_FOUND);

/** A server that announces a change whenever it is listed must not spin the page. */
const RELIST_DELAY_MS = 300;

/** While it is paused, it keeps what it has and asks no server. */
export function useListing(kind: Kind, { isPaused }: { isPaused: boolean }): Listing {
  const round = useSignal(0);
  const listAgain = () => round.value++;
  const wanted = servers.value.flatMap(({ name: server }) => {
    const client = host.client(server);
    if (!client?.capabilities[kind]) return [];
    return SOURCES[kind].map((source) => ({
      outcome: getOrAdd(exploredOn(server).answers, source.noun, () =>
        signal<Outcome | undefined>(undefined),
      ),
      server,
      client,
      source,
    }));
  });

  useEffect(() => {
    if (isPaused) return;
    const ended = new AbortController();
    async function load({ outcome, server, client, source }: (typeof wanted)[number]) {
      const next = await source.list(client, server, ended.signal).then(
        (entries) => ({ entries }),
        (error) => ({
          entries: outcome.peek()?.entries ?? [],
          failure: meansNone(error)
            ? undefined
            : `The ${source.noun} of "${server}" could not be listed. ${explain(error)}`,
        }),
      );
      if (!ended.signal.aborted) outcome.value = next;
    }
    for (const list of wanted) load(list);
    // Only a lazy server's tools are cached. The host starts it when it is asked for another list that it has.
    if (kind !== "tools" && servers.value.some(({ status }) => status === "idle")) host[kind]();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stopListening = host.on(`${kind}Changed`, () => {
      timer ??= setTimeout(listAgain, RELIST_DELAY_MS);
    });
    return () => {
      ended.abort();
      clearTimeout(timer);
      stopListening();
    };
  }, [kind, isPaused, servers.value, signInIds.value, round.value]);

  const known = wanted.flatMap(({ outcome }) => outcome.value ?? []);
  const failures = known.flatMap(({ failure }) => (failure ? [{ message: failure, retry: listAgain }] : []));
  return {
    entries: kind === "tools" ? tools() : known.flatMap(({ entries }) => entries),
    failures: [...unreachableServers(), ...failures],
    isLoading: known.length < wanted.length || servers.value.some(({ status }) => status === "connecting"),
  };
}

const tools = (): Listed[] =>
  catalogue.value.map((entry) => ({
    server: entry.server,
    id: entry.tool.name,
    about: entry.tool,
    action: <ToolRunner entry={entry} />,
  }));

/** A server whose tools could not be listed is one of these. */
const unreachableServers = () =>
  servers.value
    .filter(({ status }) => status === "failed" || status === "needs-auth")
    .map((server) => ({
      message: `Nothing is listed from "${server.name}". ${troubleOf(server)}`,
      retry: server.status === "failed" ? () => host.reconnect(server.name) : undefined,
    }));
