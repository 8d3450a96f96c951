import { type Signal, useSignal } from "@preact/signals";
import { Plus, X } from "lucide-preact";
import type { RemoteServer } from "mcp-wasm-client/host";
import { useMemo } from "preact/hooks";
import { maskUrl, mayHoldSecret } from "../secrets.js";
import { busyServers } from "../state/host-sync.js";
import { editServer } from "../state/server-changes.js";
import { readSetups, type ServerSetup, storesSecret, withAccess } from "../state/setups.js";
import { REDIRECT_URI } from "../state/sign-in.js";
import { site } from "../state/site.js";
import { STORE_SECRETS } from "./add-server.js";
import { AddressInput, boundTo, Check, closeModal, Modal, Problem, set } from "./parts.js";

const STORE_KEYS = "Store keys on this device. Otherwise they last until you reload.";

type Header = [name: string, value: string];

export function EditServer({ name }: { name: string }) {
  const setup = useMemo(() => readSetups().get(name), [name]);
  return setup ? <Editor oldName={name} old={setup} /> : null;
}

/** `current`, with what the user changed from `old` to `edited`. So what another tab changed meanwhile stays. */
function merge<Fields extends Record<string, unknown>>(old: Fields, edited: Fields, current: Fields): Fields {
  const keys = Object.keys({ ...current, ...edited });
  const entries = keys.map((key) => [key, edited[key] === old[key] ? current[key] : edited[key]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const fieldsOf = (setup: ServerSetup) => ({
  url: setup.config.url,
  timeout: setup.config.timeout,
  relayed: setup.relayed,
  clientId: setup.clientId,
  storeSecrets: storesSecret(setup),
});

/** An address that a variable went into is a secret, whatever it looks like. */
const needsConsent = (access: RemoteServer, { stored }: ServerSetup) => mayHoldSecret(access) || !stored;

function Editor({ oldName, old }: { oldName: string; old: ServerSetup }) {
  const name = useSignal(oldName);
  const url = useSignal(old.config.url);
  const headers = useSignal<Header[]>(Object.entries(old.config.headers ?? {}));
  const seconds = useSignal(old.config.timeout ? `${old.config.timeout / 1000}` : "");
  const clientId = useSignal(old.clientId ?? "");
  const relayed = useSignal(old.relayed);
  const storeSecrets = useSignal(storesSecret(old));
  const problem = useSignal("");

  const newName = name.value.trim();
  const editedHeaders = Object.fromEntries(headers.value.filter(([header]) => header));
  const edited = {
    url: url.value.trim(),
    timeout: seconds.value ? Number(seconds.value) * 1000 : undefined,
    relayed: relayed.value,
    clientId: clientId.value.trim() || undefined,
    storeSecrets: storeSecrets.value,
  };
  const asksToStore = needsConsent({ url: edited.url, headers: editedHeaders }, old);
  const endsCall = newName !== oldName && busyServers().has(oldName);

  function save() {
    const all = readSetups();
    if (newName !== oldName && all.has(newName)) return set(problem, "Another server has that name.")();
    const current = all.get(oldName) ?? old;
    const { url, timeout, storeSecrets, relayed, clientId } = merge(fieldsOf(old), edited, fieldsOf(current));
    const access = {
      url,
      headers: merge(old.config.headers ?? {}, editedHeaders, current.config.headers ?? {}),
    };
    const setup = { ...current, relayed, clientId, config: { ...current.config, timeout } };
    editServer(
      oldName,
      newName,
      current,
      withAccess(setup, access, storeSecrets || !needsConsent(access, current)),
    );
    closeModal();
  }

  return (
    <Modal title="Edit the server" submitLabel="Save" onSubmit={save}>
      <label class="field">
        Name
        <input required pattern=".*\S.*" {...boundTo(name)} />
      </label>
      <AddressInput
        value={url.value}
        hidden={maskUrl(old.config.url) !== old.config.url}
        onChange={(address) => set(url, address)()}
      />
      <Headers headers={headers} />
      <label class="field">
        Seconds to wait for a silent tool
        <input type="number" min="0.1" max="86400" step="any" placeholder="60" {...boundTo(seconds)} />
      </label>
      <label class="field">
        Client id
        <input autocomplete="off" spellcheck={false} {...boundTo(clientId)} />
        <small>
          Only if its sign-in asks for one. Register an app without a secret, which redirects to{" "}
          <code>{REDIRECT_URI}</code>
        </small>
      </label>
      {site.relayUrl && <Check on={relayed}>Reach it through the relay, for a server without CORS.</Check>}
      {asksToStore && <Check on={storeSecrets}>{old.stored ? STORE_KEYS : STORE_SECRETS}</Check>}
      {endsCall && <Problem>A call to this server is running. Saving a new name ends it.</Problem>}
      {problem.value && <Problem>{problem.value}</Problem>}
    </Modal>
  );
}

function Headers({ headers }: { headers: Signal<Header[]> }) {
  const rows = headers.value;
  const change = (index: number, row: Header) => set(headers, rows.with(index, row))();
  return (
    <fieldset class="field">
      <legend>Headers</legend>
      {rows.map(([name, value], index) => (
        <div class="row joined" key={index}>
          <input
            aria-label="Header name"
            placeholder="Authorization"
            required={value !== ""}
            pattern="[\w.\-]+"
            value={name}
            onInput={(event) => change(index, [event.currentTarget.value.trim(), value])}
          />
          <input
            aria-label="Header value"
            type="password"
            autocomplete="off"
            placeholder="Bearer …"
            pattern="[ -~]*"
            value={value}
            onInput={(event) => change(index, [name, event.currentTarget.value])}
          />
          <button
            type="button"
            class="icon-button"
            aria-label={`Remove the header ${name}`}
            onClick={set(headers, rows.toSpliced(index, 1))}
          >
            <X />
          </button>
        </div>
      ))}
      <button type="button" class="button" onClick={set(headers, [...rows, ["", ""]])}>
        <Plus /> Add a header
      </button>
    </fieldset>
  );
}
