import { useSignal } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import type { CatalogueEntry, ServerState } from "mcp-wasm-client/host";
import { useEffect } from "preact/hooks";
import { maskUrl } from "../secrets.js";
import { statusLabel } from "../server-status.js";
import { auth } from "../state/client-options.js";
import { configOf } from "../state/saved-servers.js";
import * as changes from "../state/server-changes.js";
import { catalogue, host, relayed } from "../state/servers.js";
import { isExample } from "../state/site.js";
import { asText, count, titleOf } from "../text.js";
import { firstClick, Switch, set } from "./parts.js";
import { EditButton, ServerTrouble } from "./server-trouble.js";

export function ServerCard({ server }: { server: ServerState }) {
  const { name, status } = server;
  const open = useSignal(false);
  const client = host.client(name);
  const tools = catalogue.value.filter((entry) => entry.server === name);
  const label = statusLabel(server);
  const summary =
    status === "connected"
      ? `${client?.protocolVersion} · ${count(tools.filter(({ enabled }) => enabled).length, "tool")}`
      : label;

  return (
    <section class="card server" aria-label={name}>
      <div class="server-head">
        <button type="button" aria-expanded={open.value} onClick={set(open, !open.value)}>
          <ChevronRight class="chevron" />
          <span class="lines">
            <span>
              <strong>{name}</strong> {isExample(name) && <small>example</small>}
              {changes.unsaved.has(name) && <small>not stored</small>}
            </span>
            <small>
              <span class={`dot ${status}`} role="img" aria-label={label} /> {summary}
            </small>
          </span>
        </button>
        <Switch
          label={`Use ${name}`}
          on={status !== "disabled"}
          onChange={(on) => changes.setServerEnabled(name, on)}
        />
      </div>
      <ServerTrouble server={server} />
      {open.value && <Details server={server} tools={tools} />}
    </section>
  );
}

function Details({ server, tools }: { server: ServerState; tools: CatalogueEntry[] }) {
  const { name, status } = server;
  const { url } = configOf(server);
  const info = host.client(name)?.serverInfo;
  const signedIn = useSignal(false);
  useEffect(() => {
    auth.isSignedIn(url).then((yes) => set(signedIn, yes)(), set(signedIn, false));
  }, [url, status]);

  async function signOut() {
    await changes.signOut(name, url);
    signedIn.value = false;
  }

  return (
    <div class="server-body">
      <small>
        {info && <div>{`${titleOf(info)} ${asText(info.version)}`}</div>}
        <code>{maskUrl(url)}</code>
        {relayed.has(name) && <div>Reached through the relay.</div>}
        {changes.unsaved.has(name) && <div>Not stored: it goes when you reload.</div>}
      </small>
      {tools.length > 0 && (
        <ul class="tool-switches">
          {tools.map((entry) => (
            <ToolSwitch key={entry.name} entry={entry} />
          ))}
        </ul>
      )}
      <div class="row">
        {signedIn.value && (
          <button type="button" class="button" onClick={signOut}>
            Sign out
          </button>
        )}
        <EditButton name={name} label="Edit" />
        {!isExample(name) && (
          <button type="button" class="button" onClick={firstClick(() => changes.removeServer(name))}>
            Remove
          </button>
        )}
      </div>
    </div>
  );
}

const ToolSwitch = ({ entry }: { entry: CatalogueEntry }) => (
  <li>
    <span>{titleOf(entry.tool)}</span>
    {entry.alwaysAllowed && (
      <button type="button" class="tag" title="Always allowed" onClick={() => changes.forgetApproval(entry)}>
        Ask again
      </button>
    )}
    <Switch
      label={titleOf(entry.tool)}
      on={entry.enabled}
      onChange={(on) => changes.setToolEnabled(entry, on)}
    />
  </li>
);
