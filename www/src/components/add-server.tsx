import { useSignal } from "@preact/signals";
import type { ConfigInput } from "mcp-wasm-client/host";
import { useEffect } from "preact/hooks";
import { maskUrl } from "../secrets.js";
import { addPasted, isBareUrl, NOTHING_PASTED, readPasted } from "../state/pasted-config.js";
import { setups } from "../state/setups.js";
import { count } from "../text.js";
import { boundTo, Check, closeModal, Modal, Problem, set } from "./parts.js";

const PLACEHOLDER = 'https://example.com/mcp\n\nor\n\n{ "mcpServers": { … } }';

const EFFECTS = { add: "", update: "Updates the one you have", known: "Already added" };

export const STORE_SECRETS =
  "Store keys on this device. Otherwise a server that has one lasts until you reload.";

export function AddServer() {
  const text = useSignal("");
  const values = useSignal(new Map<string, string>());
  const pasted = useSignal(NOTHING_PASTED);
  const storeSecrets = useSignal(false);
  const adding = useSignal(false);

  useEffect(() => {
    let current = true;
    readPasted(text.value, values.value).then((result) => current && set(pasted, result)());
    return () => {
      current = false;
    };
  }, [text.value, values.value, setups.value]);

  const { servers, problems, variables } = pasted.value;
  const changes = servers.filter(({ effect }) => effect !== "known");
  const submitLabel = changes.length > 1 ? `Add ${count(changes.length, "server")}` : "Add";

  async function add() {
    if (adding.value) return;
    adding.value = true;
    // Read again, in case the last keystroke is still being parsed.
    pasted.value = await readPasted(text.value, values.value);
    addPasted(pasted.value, { storeSecrets: storeSecrets.value });
    if (pasted.value.servers.length > 0) closeModal();
    else adding.value = false;
  }

  function addOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || !isBareUrl(text.value)) return;
    event.preventDefault();
    add();
  }

  return (
    <Modal title="Add a server" submitLabel={submitLabel} onSubmit={add}>
      <label class="field">
        URL or config
        <textarea
          class="config"
          required
          spellcheck={false}
          autocomplete="off"
          placeholder={PLACEHOLDER}
          {...boundTo(text)}
          onKeyDown={addOnEnter}
        />
        <small>Paste a config as it is, from Claude, Cursor, VS Code, Codex, Gemini CLI and others.</small>
      </label>
      {variables.map((input) => (
        <Variable
          key={input.name}
          input={input}
          value={values.value.get(input.name) ?? ""}
          onChange={(value) => set(values, new Map(values.value).set(input.name, value))()}
        />
      ))}
      {servers.length > 0 && (
        <ul class="found" aria-label="Servers found">
          {servers.map(({ name, setup: { config, clientId }, effect }, index) => (
            <li key={index}>
              <strong>{name}</strong> <code>{maskUrl(config.url)}</code>{" "}
              <small>
                {[EFFECTS[effect], config.disabled && "Switched off", clientId && `Client id ${clientId}`]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
            </li>
          ))}
        </ul>
      )}
      {problems.length > 0 && (
        <Problem>
          {problems.map(({ server, message }, index) => (
            <p key={index}>
              {server && <strong>{server}: </strong>}
              {message}
            </p>
          ))}
        </Problem>
      )}
      {changes.some(({ asksToStore }) => asksToStore) && <Check on={storeSecrets}>{STORE_SECRETS}</Check>}
    </Modal>
  );
}

function Variable(props: { input: ConfigInput; value: string; onChange(value: string): void }) {
  const { name, description, secret, choices } = props.input;
  const onInput = (event: { currentTarget: { value: string } }) => props.onChange(event.currentTarget.value);
  const field = { value: props.value, onInput, "aria-label": name, autocomplete: "off" };
  return (
    <div class="field">
      {name}
      {choices && (
        <select {...field}>
          {["", ...choices].map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      )}
      {!choices && (secret ? <input type="password" {...field} /> : <input {...field} />)}
      {description && <small>{description}</small>}
    </div>
  );
}
