// Browses the servers' tools, resources and prompts.
import { useSignal } from "@preact/signals";
import { ArrowLeft, Compass } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { catalogue, host, servers } from "../state/servers.js";
import { exploring, type Kind } from "../state/view.js";
import { asText, titleOf } from "../text.js";
import { PromptRunner, ResourceReader, TemplateReader, ToolRunner } from "./explorer-actions.js";
import { Contained, set } from "./parts.js";

const KINDS = { tools: "Tools", resources: "Resources", prompts: "Prompts" };
const MAX_SHOWN = 300;

interface Listed {
  server: string;
  /** A name or a URI, unique on its server. */
  id: string;
  about: { name: string; title?: string; description?: string };
  action: ComponentChildren;
}

async function list(kind: "resources" | "prompts"): Promise<Listed[]> {
  const listed = (about: Listed["about"] & { server: string }, id: string, action: ComponentChildren) => ({
    server: about.server,
    id: asText(id),
    about,
    action,
  });
  if (kind === "prompts") {
    return (await host.prompts()).map((prompt) =>
      listed(prompt, prompt.name, <PromptRunner prompt={prompt} />),
    );
  }
  const [resources, templates] = await Promise.all([host.resources(), host.resourceTemplates()]);
  return [
    ...resources.map((resource) => listed(resource, resource.uri, <ResourceReader resource={resource} />)),
    ...templates.map((template) =>
      listed(template, template.uriTemplate, <TemplateReader template={template} />),
    ),
  ];
}

/** Undefined until the first answer. */
function useListing(kind: Kind): Listed[] | undefined {
  const fetched = useSignal<Partial<Record<Kind, Listed[]>>>({});
  useEffect(() => {
    if (kind === "tools") return;
    let latest = 0;
    const load = async () => {
      const attempt = ++latest;
      const entries = await list(kind);
      if (attempt === latest) fetched.value = { [kind]: entries };
    };
    load();
    const stopListening = host.on(`${kind}Changed`, load);
    return () => {
      latest++;
      stopListening();
    };
  }, [kind, servers.value]);
  if (kind !== "tools") return fetched.value[kind];
  return catalogue.value.map((entry) => ({
    server: entry.server,
    id: entry.tool.name,
    about: entry.tool,
    action: <ToolRunner entry={entry} />,
  }));
}

export function Explorer({ hidden }: { hidden: boolean }) {
  const { kind, server, id } = exploring.value;
  const listing = useListing(kind);
  const search = useSignal("");
  const chosen = listing?.find((entry) => entry.server === server && entry.id === id);
  const query = search.value.trim().toLowerCase();
  const matches = (listing ?? []).filter(({ server, id, about }) =>
    [server, id, titleOf(about), asText(about.description)].some((text) =>
      text.toLowerCase().includes(query),
    ),
  );
  const shown = matches.slice(0, MAX_SHOWN);

  return (
    <section class={chosen ? "explorer open" : "explorer"} aria-label="Explore" hidden={hidden}>
      <div class="index">
        <div class="segments">
          {Object.entries(KINDS).map(([name, label]) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === kind}
              onClick={set(exploring, { kind: name as Kind })}
            >
              {label}
            </button>
          ))}
        </div>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          onInput={(event) => set(search, event.currentTarget.value)()}
        />
        <div class="entries">
          {shown.flatMap((entry, index) => [
            entry.server !== shown[index - 1]?.server && (
              <h2 key={entry.server} class="eyebrow">
                {entry.server}
              </h2>
            ),
            <button
              key={JSON.stringify([entry.server, entry.id])}
              type="button"
              class="lines"
              aria-current={entry === chosen}
              onClick={set(exploring, { kind, server: entry.server, id: entry.id })}
            >
              <strong>{titleOf(entry.about)}</strong>
              <small>{asText(entry.about.description) || entry.id}</small>
            </button>,
          ])}
          {shown.length === 0 && <p class="note">{listing ? `No ${kind} found.` : "Loading…"}</p>}
          {matches.length > shown.length && (
            <p class="note">Search to see the other {matches.length - shown.length}.</p>
          )}
        </div>
      </div>
      {chosen ? (
        <Detail key={JSON.stringify([kind, server, id])} entry={chosen} kind={kind} />
      ) : (
        <div class="empty">
          <Compass />
          <p>Pick one of the {kind} to try it.</p>
        </div>
      )}
    </section>
  );
}

function Detail({ entry, kind }: { entry: Listed; kind: Kind }) {
  return (
    <div class="scroller">
      <div class="column detail">
        <button type="button" class="button quiet back" onClick={set(exploring, { kind })}>
          <ArrowLeft /> All {kind}
        </button>
        <div>
          <h2 class="title">{titleOf(entry.about)}</h2>
          <p class="row">
            <span class="tag accent">{entry.server}</span> <code class="id">{entry.id}</code>
          </p>
        </div>
        {entry.about.description && <p class="description">{asText(entry.about.description)}</p>}
        <Contained>{entry.action}</Contained>
      </div>
    </div>
  );
}
