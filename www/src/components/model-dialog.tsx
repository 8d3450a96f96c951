import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { describeFailure } from "../models/failures.js";
import { isVendor, loadProvider, type ModelSettings, originOf, PROVIDERS } from "../models/providers.js";
import { MASK, maskUrl } from "../secrets.js";
import { lacksKey, model, setModel } from "../state/model.js";
import { count } from "../text.js";
import { AddressInput, closeModal, Modal, Problem } from "./parts.js";

type ProviderName = ModelSettings["provider"];

const blank = (provider: ProviderName): ModelSettings => ({
  provider,
  baseUrl: PROVIDERS[provider].baseUrl,
  name: "",
  key: "",
  rememberKey: false,
});

/** A key that is copied from a page or a chat may bring a zero-width space along. */
const withoutInvisibles = (text: string) => text.replace(/\p{Cf}/gu, "").trim();

export function ModelDialog() {
  const form = useSignal(model.value ?? blank("ollama"));
  const formsByProvider = useRef(new Map<ProviderName, ModelSettings>()).current;
  const listing = useSignal<{ names?: string[]; status?: string; failure?: string }>({});
  const { provider, baseUrl, name, key, rememberKey } = form.value;

  function change(changes: Partial<ModelSettings>) {
    form.value = { ...form.value, ...changes };
  }

  function chooseProvider(chosen: ProviderName) {
    formsByProvider.set(provider, form.value);
    form.value = formsByProvider.get(chosen) ?? blank(chosen);
    listing.value = {};
  }

  // The saved key was given for one address, and does not follow to another. One that was just typed stays.
  function changeAddress(url: string) {
    const saved = model.value;
    const savedKey = saved && originOf(saved.baseUrl) === originOf(url) ? saved.key : "";
    change({ baseUrl: url, key: key && key !== saved?.key ? key : savedKey });
  }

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

  const forget = (
    <button type="button" class="button quiet" onClick={() => finish(undefined)}>
      Forget model and key
    </button>
  );
  return (
    <Modal
      title="Choose a model"
      submitLabel="Save"
      otherButton={model.value && forget}
      onSubmit={() => finish({ provider, baseUrl, name: name.trim(), key, rememberKey })}
    >
      {lacksKey.value && <p class="note">The key was not stored on this device. Enter it again to go on.</p>}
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
      <AddressInput
        value={baseUrl}
        hidden={maskUrl(baseUrl) !== baseUrl && !baseUrl.includes(MASK)}
        onChange={changeAddress}
      />
      <label class="field">
        API key
        <input
          type="password"
          required={isVendor(baseUrl)}
          autocomplete="off"
          value={key}
          onInput={(event) => change({ key: withoutInvisibles(event.currentTarget.value) })}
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
    </Modal>
  );
}
