// What the explorer does with each kind of item.
import { signal, useSignal } from "@preact/signals";
import {
  type Client,
  expandUriTemplate,
  type Prompt,
  type Resource,
  type ResourceTemplate,
} from "mcp-wasm-client";
import type { CatalogueEntry, FromServer } from "mcp-wasm-client/host";
import { createForm, type FormOptions } from "mcp-wasm-client/ui";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Call, trackCalls } from "../state/calls.js";
import { host, setToolEnabled } from "../state/servers.js";
import { suggest } from "../state/view.js";
import { asText, messageOf, textIn } from "../text.js";
import { CallCard } from "./call-card.js";
import { Block, ResourceContents } from "./content.js";
import { Contained, Mount, Problem } from "./parts.js";

const Form = (options: FormOptions) => (
  <Mount key={JSON.stringify(options.schema)} class="form" create={() => createForm(options)} />
);

/** Each tool's latest runs. They outlive the view, so that leaving it loses neither a call nor its result. */
const runs = signal<Call[]>([]);
const MAX_RUNS = 20;

/** A long form would leave its result below the edge of the window. */
const reveal = (card: HTMLElement | null) => {
  if (card && !card.querySelector(".ok, .failed, .refused")) card.scrollIntoView({ block: "center" });
};

export function ToolRunner({ entry }: { entry: CatalogueEntry }) {
  const { server, tool } = entry;
  function run(values: Record<string, unknown>) {
    const controller = new AbortController();
    const onCall = trackCalls(
      () => controller.abort(),
      (call) => {
        runs.value = [
          call,
          ...runs.value.filter((run, index) => index < MAX_RUNS || run.state.value.status !== "done"),
        ];
      },
    );
    // A failure is shown on the call's card.
    host
      .callTool({ server, name: tool.name, arguments: values }, { signal: controller.signal, onCall })
      .catch(() => {});
  }
  if (!entry.forModel) return <p class="note">Only this server's app may call this tool.</p>;
  if (!entry.enabled) {
    return (
      <p class="row">
        This tool is switched off.
        <button type="button" class="button" onClick={() => setToolEnabled(entry, true)}>
          Switch it on
        </button>
      </p>
    );
  }
  const own = runs.value.filter(
    (call) => call.state.peek().server === server && call.state.peek().tool?.name === tool.name,
  );
  return (
    <>
      <Form schema={tool.inputSchema} submitLabel="Run" onSubmit={run} />
      {own.map((call) => (
        <div key={call} ref={call === own[0] ? reveal : undefined}>
          <Contained>
            <CallCard call={call} />
          </Contained>
        </div>
      ))}
    </>
  );
}

/** The outcome of the latest request to a server, and the function that makes one. */
function useRequest(server: string) {
  const outcome = useSignal<ComponentChildren>(null);
  const latest = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => latest.current?.abort(), []);
  async function request(
    work: (client: Client, options: { signal: AbortSignal }) => Promise<ComponentChildren>,
  ) {
    latest.current?.abort();
    latest.current = new AbortController();
    const { signal } = latest.current;
    outcome.value = <p class="note">Loading…</p>;
    try {
      const client = host.client(server);
      if (!client) throw new Error("The server is not connected.");
      outcome.value = <div class="card result">{await work(client, { signal })}</div>;
    } catch (error) {
      if (!signal.aborted) outcome.value = <Problem>{messageOf(error)}</Problem>;
    }
  }
  return [outcome.value, request] as const;
}

async function read(client: Client, uri: string, options: { signal: AbortSignal }) {
  const { contents } = await client.readResource({ uri }, options);
  return contents.map((item, index) => <ResourceContents key={index} contents={item} />);
}

export function ResourceReader({ resource }: { resource: FromServer<Resource> }) {
  const [outcome, request] = useRequest(resource.server);
  useEffect(() => void request((client, options) => read(client, resource.uri, options)), []);
  return outcome;
}

const textFields = (
  fields: { name: string; title?: string; description?: string; required?: boolean }[],
) => ({
  type: "object",
  properties: Object.fromEntries(
    fields.map(({ name, title, description }) => [name, { type: "string", title, description }]),
  ),
  required: fields.filter(({ required }) => required).map(({ name }) => name),
});

export function TemplateReader({
  template: { server, uriTemplate },
}: {
  template: FromServer<ResourceTemplate>;
}) {
  const [outcome, request] = useRequest(server);
  const variables = [...uriTemplate.matchAll(/\{([+#./;?&]?)([^{}]+)\}/g)].flatMap(
    ([, operator = "", list = ""]) =>
      list.split(",").map((name) => ({ name: name.replace(/[*:].*/, ""), required: !/[?&]/.test(operator) })),
  );
  const submit = (values: object) =>
    request(async (client, options) => read(client, await expandUriTemplate(uriTemplate, values), options));
  return (
    <>
      <Form schema={textFields(variables)} submitLabel="Read" onSubmit={submit} />
      {outcome}
    </>
  );
}

export function PromptRunner({ prompt }: { prompt: FromServer<Prompt> }) {
  const [outcome, request] = useRequest(prompt.server);
  const submit = (values: object) =>
    request(async (client, options) => {
      const { messages } = await client.getPrompt(
        { name: prompt.name, arguments: values as Record<string, string> },
        options,
      );
      return (
        <>
          {messages.map(({ role, content }, index) => (
            <div key={index}>
              <p class="eyebrow">{asText(role)}</p>
              <Block block={content} />
            </div>
          ))}
          <button
            type="button"
            class="button"
            onClick={() => suggest(textIn(messages.map(({ content }) => content)))}
          >
            Use its text in the chat
          </button>
        </>
      );
    });
  return (
    <>
      <Form schema={textFields(prompt.arguments ?? [])} submitLabel="Get prompt" onSubmit={submit} />
      {outcome}
    </>
  );
}
