import { useSignal } from "@preact/signals";
import { describeFailure, loadProvider, type ModelSettings, PROVIDERS } from "../models/providers.js";
import { model, setModel } from "../state/model.js";
import { count } from "../text.js";
import { closeModal, Modal, Problem } from "./parts.js";

type ProviderName = ModelSettings["provider"];

const blank = (provider: ProviderName): ModelSettings => ({
  provider,
  baseUrl: PROVIDERS[provider].baseUrl,
  name: "",
  key: "",
  rememberKey: false,
});

const originOf = (url: string) => (URL.canParse(url) ? new URL(url).origin : "");

export function ModelDialog() {
  const form = useSignal(model.value ?? blank("ollama"));
  const listing = useSignal<{ names?: string[]; status?: string; failure?: string }>({});
  const { provider, baseUrl, name, key, rememberKey } = form.value;

  function change(changes: Partial<ModelSettings>) {
    form.value = { ...form.value, ...changes };
  }

  function chooseProvider(chosen: ProviderName) {
    form.value = blank(chosen);
    listing.value = {};
  }

  // A key was given for one address, and does not follow to another.
  const changeAddress = (url: string) =>
    change({ baseUrl: url, key: originOf(url) === originOf(baseUrl) ? key : "" });

  async function findModels() {
    const asked = form.value;
    const looking = { status: "Looking…" };
    listing.value = looking;
    try {
      const names = await (await loadProvider(asked)).listModels();
      if (listing.value !== looking) return;
      listing.value = { names, status: `Found ${count(names.length, "model")}.` };
      if (names.length === 1 && !form.value.name) change({ name: names[0] });
    } catch (error) {
      if (listing.value === looking) listing.value = { failure: describeFailure(error, asked) };
    }
  }

  function finish(settings: ModelSettings | undefined) {
    setModel(settings);
    closeModal();
  }

  return (
    <Modal title="Choose a model" onSubmit={() => finish({ ...form.value, name: name.trim() })}>
      <label class="field">
        Provider
        <select
          value={provider}
          onChange={(event) => chooseProvider(event.currentTarget.value as ProviderName)}
        >
          {Object.entries(PROVIDERS).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <label class="field">
        Address
        <input
          type="url"
          required
          pattern="https?://.+"
          value={baseUrl}
          onInput={(event) => changeAddress(event.currentTarget.value)}
        />
      </label>
      <label class="field">
        API key
        <input
          type="password"
          autocomplete="off"
          value={key}
          onInput={(event) => change({ key: event.currentTarget.value.trim() })}
        />
        <small>It goes from this browser to that address, and nowhere else. Local servers need none.</small>
      </label>
      <label class="check">
        <input type="checkbox" checked={rememberKey} onChange={() => change({ rememberKey: !rememberKey })} />
        Remember the key on this device
      </label>
      <div class="field">
        <label for="model-name">Model name</label>
        <div class="row joined">
          <input
            id="model-name"
            required
            list="models"
            autocomplete="off"
            value={name}
            onInput={(event) => change({ name: event.currentTarget.value })}
          />
          <button
            type="button"
            class="button"
            disabled={!originOf(baseUrl).startsWith("http")}
            onClick={findModels}
          >
            Find models
          </button>
        </div>
        <datalist id="models">
          {listing.value.names?.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
        <small role="status">{listing.value.status}</small>
      </div>
      {listing.value.failure && <Problem>{listing.value.failure}</Problem>}
      <footer>
        {model.value && (
          <button type="button" class="button quiet" onClick={() => finish(undefined)}>
            Forget model and key
          </button>
        )}
        <button type="submit" class="button primary">
          Save
        </button>
      </footer>
    </Modal>
  );
}
