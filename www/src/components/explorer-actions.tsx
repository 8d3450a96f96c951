// What the explorer does with each kind of item.
import { RotateCw } from "lucide-preact";
import {
  type CompleteRequestParams,
  expandUriTemplate,
  type Prompt,
  type PromptMessage,
} from "mcp-wasm-client";
import type { CatalogueEntry } from "mcp-wasm-client/host";
import { type Complete, createForm, type FormOptions } from "mcp-wasm-client/ui";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { suggest } from "../state/drafts.js";
import { exploredOn, getOrAdd, runsOf, runTool } from "../state/explored.js";
import { setToolEnabled } from "../state/server-changes.js";
import { goToMessageBox } from "../state/view.js";
import { asText, textIn } from "../text.js";
import { CallCard } from "./call-card.js";
import { AttachButton, Block, readContents } from "./content.js";
import { Contained } from "./parts.js";
import { clientOf, useRequest } from "./request.js";

/** It is as the user left it when they come back. `item` says whose form it is. */
function Form({ server, item, ...options }: FormOptions & { server: string; item: string[] }) {
  const form = getOrAdd(exploredOn(server).forms, JSON.stringify([item, options.schema]), () => {
    const latest = { onSubmit: options.onSubmit };
    return { latest, element: createForm({ ...options, onSubmit: (values) => latest.onSubmit(values) }) };
  });
  form.latest.onSubmit = options.onSubmit;
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current?.replaceChildren(form.element), [form]);
  return <div ref={holder} class="form" />;
}

/** A long form would leave its result below the edge of the window. */
const reveal = (card: HTMLElement | null) => {
  if (card && !card.querySelector(".ok, .failed, .refused")) card.scrollIntoView({ block: "center" });
};

/** That scrolling can put a card's Stop under the second half of a double click on Run. */
const ignoreRepeatedClick = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

export function ToolRunner({ entry }: { entry: CatalogueEntry }) {
  const { server, tool } = entry;
  if (!entry.forModel) return <p class="note">Only this server's app may call this tool.</p>;
  return (
    <>
      {entry.enabled ? (
        <Form
          server={server}
          item={["tool", tool.name]}
          schema={tool.inputSchema}
          submitLabel="Run"
          onSubmit={(values) => runTool(entry, values)}
        />
      ) : (
        <p class="row">
          This tool is switched off.
          <button type="button" class="button" onClick={() => setToolEnabled(entry, true)}>
            Switch it on
          </button>
        </p>
      )}
      {runsOf(server, tool.name).value.map((call, index) => (
        <div key={call} ref={index === 0 ? reveal : undefined} onClickCapture={ignoreRepeatedClick}>
          <Contained>
            <CallCard call={call} />
          </Contained>
        </div>
      ))}
    </>
  );
}

export function ResourceReader({ server, uri }: { server: string; uri: string }) {
  const [outcome, request] = useRequest(server, ["resource", uri]);
  const read = () => request((client, options) => readContents(client, server, uri, options));
  useEffect(() => void (outcome || read()), []);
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

/** `{/path*}` takes a list of segments, which a user writes as a path. */
const variablesIn = (uriTemplate: string) =>
  [...uriTemplate.matchAll(/\{([+#./;?&]?)([^{}]+)\}/g)].flatMap(([, operator = "", list = ""]) =>
    list.split(",").map((variable) => ({
      name: variable.replace(/[*:].*/, ""),
      required: !/[?&]/.test(operator),
      isPath: operator === "/" && variable.endsWith("*"),
    })),
  );

export function TemplateReader({ server, uriTemplate }: { server: string; uriTemplate: string }) {
  const item = ["template", uriTemplate];
  const [outcome, request] = useRequest(server, item);
  const variables = variablesIn(uriTemplate);
  function submit(values: Record<string, unknown>) {
    const segments = variables
      .filter(({ name, isPath }) => isPath && values[name])
      .map(({ name }) => [name, `${values[name]}`.replace(/^\//, "").split("/")]);
    request(async (client, options) => {
      const uri = await expandUriTemplate(uriTemplate, { ...values, ...Object.fromEntries(segments) });
      return readContents(client, server, uri, options);
    });
  }
  return (
    <>
      <Form
        server={server}
        item={item}
        schema={textFields(variables)}
        complete={completer(server, { type: "ref/resource", uri: uriTemplate })}
        submitLabel="Read"
        onSubmit={submit}
      />
      {outcome}
    </>
  );
}

export function PromptRunner({ server, prompt }: { server: string; prompt: Prompt }) {
  const { name } = prompt;
  const item = ["prompt", name];
  const [outcome, request] = useRequest(server, item);
  const submit = (values: object) =>
    request(async (client, options) => {
      const { messages } = await client.getPrompt(
        { name, arguments: values as Record<string, string> },
        options,
      );
      return <PromptMessages messages={messages} server={server} name={name} />;
    });
  return (
    <>
      <Form
        server={server}
        item={item}
        schema={textFields(prompt.arguments ?? [])}
        complete={completer(server, { type: "ref/prompt", name })}
        submitLabel="Get prompt"
        onSubmit={submit}
      />
      {outcome}
    </>
  );
}

function PromptMessages({
  messages,
  server,
  name,
}: {
  messages: PromptMessage[];
  server: string;
  name: string;
}) {
  const blocks = messages.map(({ content }) => content);
  const leavesSomeOut = blocks.some((block) => block?.type !== "text" && !textIn([block]));
  function editInChat() {
    suggest(textIn(blocks));
    goToMessageBox();
  }
  return (
    <>
      {messages.map(({ role, content }, index) => (
        <div key={index} class="prompt-message">
          <p class="eyebrow">{asText(role)}</p>
          <Block block={content} server={server} />
        </div>
      ))}
      <p class="row">
        <AttachButton item={{ server, title: name, result: { messages } }} />
        <button type="button" class="button" onClick={editInChat}>
          Use its text in the chat
        </button>
        {leavesSomeOut && <small>Its images, audio and binary files go only if it is attached.</small>}
      </p>
    </>
  );
}
