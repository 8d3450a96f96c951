// What the explorer does with each kind of item.
import { signal } from "@preact/signals";
import { RotateCw } from "lucide-preact";
import {
  type CompleteRequestParams,
  expandUriTemplate,
  type Prompt,
  type PromptMessage,
  type Resource,
  type ResourceTemplate,
} from "mcp-wasm-client";
import type { CatalogueEntry, FromServer } from "mcp-wasm-client/host";
import { type Complete, createForm, type FormOptions } from "mcp-wasm-client/ui";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { type Call, trackCalls } from "../state/calls.js";
import { setToolEnabled } from "../state/server-changes.js";
import { host } from "../state/servers.js";
import { editInChat } from "../state/view.js";
import { asText, textIn } from "../text.js";
import { CallCard } from "./call-card.js";
import { Block, readContents } from "./content.js";
import { Contained } from "./parts.js";
import { clientOf, useRequest } from "./request.js";

/** Every form that has been shown, so that it is as the user left it when they come back. */
const forms = new Map<string, { element: HTMLElement; onSubmit: FormOptions["onSubmit"] }>();

/** `item` says whose form it is. */
function Form({ item, ...options }: FormOptions & { item: string[] }) {
  const key = JSON.stringify([item, options.schema]);
  const onSubmit = (values: Record<string, unknown>) => forms.get(key)?.onSubmit(values);
  const element = forms.get(key)?.element ?? createForm({ ...options, onSubmit });
  forms.set(key, { element, onSubmit: options.onSubmit });
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current?.replaceChildren(element), [element]);
  return <div ref={holder} class="form" />;
}

/** Each tool's latest runs. They outlive the view, so that leaving it loses neither a call nor its result. */
const runs = signal<Call[]>([]);
const MAX_RUNS = 20;

/** A long form would leave its result below the edge of the window. */
const reveal = (card: HTMLElement | null) => {
  if (card && !card.querySelector(".ok, .failed, .refused")) card.scrollIntoView({ block: "center" });
};

/** That scrolling can put a card's Stop under the second half of a double click on Run. */
const ignoreRepeatedClick = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

export function ToolRunner({ entry }: { entry: CatalogueEntry }) {
  const { server, tool } = entry;
  function run(values: Record<string, unknown>) {
    const onCall = trackCalls((call) => {
      runs.value = [
        call,
        ...runs.value.filter((run, index) => index < MAX_RUNS || run.state.value.status !== "done"),
      ];
    });
    // A failure is shown on the call's card.
    host.callTool({ server, name: tool.name, arguments: values }, { onCall }).catch(() => {});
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
      <Form item={["tool", server, tool.name]} schema={tool.inputSchema} submitLabel="Run" onSubmit={run} />
      {own.map((call) => (
        <div key={call} ref={call === own[0] ? reveal : undefined} onClickCapture={ignoreRepeatedClick}>
          <Contained>
            <CallCard call={call} />
          </Contained>
        </div>
      ))}
    </>
  );
}

export function ResourceReader({ resource }: { resource: FromServer<Resource> }) {
  const [outcome, request] = useRequest(resource.server);
  const read = () => request((client, options) => readContents(client, resource.uri, options));
  useEffect(() => void read(), []);
  return (
    <>
      <p class="row">
        <button type="button" class="button" onClick={read}>
          <RotateCw /> Read again
        </button>
      </p>
      {outcome}
    </>
  );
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

const completer =
  (server: string, ref: CompleteRequestParams["ref"]): Complete =>
  async (name, value, { arguments: others, signal }) => {
    const params = { ref, argument: { name, value }, context: { arguments: others } };
    return (await clientOf(server).complete(params, { signal })).completion.values;
  };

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
    request(async (client, options) =>
      readContents(client, await expandUriTemplate(uriTemplate, values), options),
    );
  return (
    <>
      <Form
        item={["template", server, uriTemplate]}
        schema={textFields(variables)}
        complete={completer(server, { type: "ref/resource", uri: uriTemplate })}
        submitLabel="Read"
        onSubmit={submit}
      />
      {outcome}
    </>
  );
}

export function PromptRunner({ prompt }: { prompt: FromServer<Prompt> }) {
  const { server, name } = prompt;
  const [outcome, request] = useRequest(server);
  const submit = (values: object) =>
    request(async (client, options) => {
      const { messages } = await client.getPrompt(
        { name, arguments: values as Record<string, string> },
        options,
      );
      return <PromptMessages messages={messages} server={server} />;
    });
  return (
    <>
      <Form
        item={["prompt", server, name]}
        schema={textFields(prompt.arguments ?? [])}
        complete={completer(server, { type: "ref/prompt", name })}
        submitLabel="Get prompt"
        onSubmit={submit}
      />
      {outcome}
    </>
  );
}

function PromptMessages({ messages, server }: { messages: PromptMessage[]; server: string }) {
  const blocks = messages.map(({ content }) => content);
  const leavesSomeOut = blocks.some((block) => block?.type !== "text" && !textIn([block]));
  return (
    <>
      {messages.map(({ role, content }, index) => (
        <div key={index} class="prompt-message">
          <p class="eyebrow">{asText(role)}</p>
          <Block block={content} server={server} />
        </div>
      ))}
      <p class="row">
        <button type="button" class="button" onClick={() => editInChat(textIn(blocks))}>
          Use its text in the chat
        </button>
        {leavesSomeOut && <small>Its images, audio and binary files stay here.</small>}
      </p>
    </>
  );
}
