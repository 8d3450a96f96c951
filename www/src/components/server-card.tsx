import { useSignal } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import type { CatalogueEntry, ServerState } from "mcp-wasm-client/host";
import { maskUrl } from "../secrets.js";
import { statusLabel } from "../server-status.js";
import { busyServers, postponed, signInIds } from "../state/host-sync.js";
import * as changes from "../state/server-changes.js";
import { catalogue, host } from "../state/servers.js";
import type { ServerSetup } from "../state/setups.js";
import { isExample } from "../state/site.js";
import { asText, count, titleOf } from "../text.js";
import { firstClick, Switch, set } from "./parts.js";
import { EditButton, ServerTrouble } from "./server-trouble.js";

interface Props {
  server: ServerState;
  setup: ServerSetup;
}

/** A word for the card, and a sentence for its details. */
function storageOf({ stored, storesKeys }: ServerSetup): [string, string] | [] {
  if (!stored) return ["not stored", "Not stored: it goes when you reload, and so does its sign-in."];
  return storesKeys ? [] : ["key not stored", "Its key is not stored, and goes when you reload."];
}

export function ServerCard({ server, setup }: Props) {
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
              <small>{storageOf(setup)[0]}</small>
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
      {postponed.value.includes(name) && (
        <small class="server-body" role="status">
          Its new settings apply once its running call has ended.
        </small>
      )}
      <ServerTrouble server={server} setup={setup} />
      {open.value && <Details server={server} setup={setup} tools={tools} />}
    </section>
  );
}

function Details({ server: { name, status }, setup, tools }: Props & { tools: CatalogueEntry[] }) {
  const info = host.client(name)?.serverInfo;
  const isBusy = busyServers().has(name);
  return (
    <div class="server-body">
      <small>
        {info && <div>{`${titleOf(info)} ${asText(info.version)}`}</div>}
        <code>{maskUrl(setup.config.url)}</code>
        {setup.relayed && <div>Reached through the relay.</div>}
        <div>{storageOf(setup)[1]}</div>
      </small>
      {tools.length > 0 && (
        <ul class="tool-switches">
          {tools.map((entry) => (
            <ToolSwitch key={entry.name} entry={entry} />
          ))}
        </ul>
      )}
      <div class="row">
        {status === "connected" && (
          <button
            type="button"
            class="button"
            title={
              isBusy
                ? "A call is running, which this would end."
                : "Connects afresh, and lists everything again."
            }
            disabled={isBusy}
            onClick={firstClick(() => host.reconnect(name))}
          >
            Refresh
          </button>
        )}
        {signInIds.value.get(name) !== undefined && (
          <button type="button" class="button" onClick={() => changes.signOut(name, setup)}>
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
