import { type Signal, useSignal } from "@preact/signals";
import { Plus, X } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { maskUrl, mayHoldSecret } from "../secrets.js";
import type { ServerSetup } from "../state/saved-servers.js";
import { editServer, storesSecret, unsaved } from "../state/server-changes.js";
import { setupOf } from "../state/servers.js";
import { site } from "../state/site.js";
import { STORE_SECRETS } from "./add-server.js";
import { AddressInput, Check, closeModal, Modal, Problem, set } from "./parts.js";

type Header = [name: string, value: string];

export function EditServer({ name }: { name: string }) {
  const setup = useMemo(() => setupOf(name), [name]);
  return setup ? <Editor oldName={name} old={setup} /> : null;
}

function Editor({ oldName, old }: { oldName: string; old: ServerSetup }) {
  const name = useSignal(oldName);
  const url = useSignal(old.config.url);
  const headers = useSignal<Header[]>(Object.entries(old.config.headers ?? {}));
  const seconds = useSignal(old.config.timeout ? `${old.config.timeout / 1000}` : "");
  const relayed = useSignal(old.relayed);
  const storeSecrets = useSignal(storesSecret(oldName));
  const problem = useSignal("");

  const edited = {
    url: url.value.trim(),
    headers: Object.fromEntries(headers.value.filter(([header]) => header)),
    timeout: seconds.value ? Number(seconds.value) * 1000 : undefined,
  };
  // An address that a variable went into is a secret, whatever it looks like.
  const asksToStore = mayHoldSecret(edited) || unsaved.has(oldName);

  function save() {
    const newName = name.value.trim();
    if (newName !== oldName && setupOf(newName)) return set(problem, "Another server has that name.")();
    // Another tab may have changed its switches meanwhile.
    const config = { ...(setupOf(oldName) ?? old).config, ...edited };
    const remember = storeSecrets.value || !asksToStore;
    editServer(oldName, newName, { config, relayed: relayed.value }, { remember });
    closeModal();
  }

  return (
    <Modal title="Edit the server" onSubmit={save}>
      <label class="field">
        Name
        <input
          required
          pattern=".*\S.*"
          value={name.value}
          onInput={(event) => set(name, event.currentTarget.value)()}
        />
      </label>
      <AddressInput
        value={url.value}
        hidden={maskUrl(old.config.url) !== old.config.url}
        onChange={(address) => set(url, address)()}
      />
      <Headers headers={headers} />
      <label class="field">
        Seconds to wait for a silent tool
        <input
          type="number"
          min="0.1"
          max="86400"
          step="any"
          placeholder="60"
          value={seconds.value}
          onInput={(event) => set(seconds, event.currentTarget.value)()}
        />
      </label>
      {site.relayUrl && <Check on={relayed}>Reach it through the relay, for a server without CORS.</Check>}
      {asksToStore && <Check on={storeSecrets}>{STORE_SECRETS}</Check>}
      {problem.value && <Problem>{problem.value}</Problem>}
      <footer>
        <button type="submit" class="button primary">
          Save
        </button>
      </footer>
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
