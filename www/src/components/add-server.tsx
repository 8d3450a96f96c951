import { useSignal } from "@preact/signals";
import { type ConfigProblem, parseConfig } from "mcp-wasm-client/host";
import { useEffect } from "preact/hooks";
import { addServer, urlOf } from "../state/servers.js";
import { count } from "../text.js";
import { closeModal, Modal, Problem, set } from "./parts.js";

const PLACEHOLDER = 'https://example.com/mcp\n\nor\n\n{ "mcpServers": { … } }';

/** What can be added of a config, and what cannot. */
async function read(text: string, variables: Map<string, string>) {
  const given = Object.fromEntries([...variables].filter(([, value]) => value));
  if (!text.trim()) return { servers: [], problems: [] };
  const [parsed, bare] = await Promise.all([parseConfig(text, { variables: given }), parseConfig(text)]);
  const entries = Object.entries(parsed.servers);
  const local = entries
    .filter(([, config]) => !urlOf(config))
    .map(
      ([server]): ConfigProblem => ({
        server,
        message: "It runs as a local program, which a web page cannot start.",
      }),
    );
  const servers = entries
    .filter(([, config]) => urlOf(config))
    .map(([name, config]) => {
      const hasHeaders = "headers" in config && Object.keys(config.headers ?? {}).length > 0;
      const usesVariables = JSON.stringify(config) !== JSON.stringify(bare.servers[name]);
      return { name, config, mayHoldSecret: hasHeaders || usesVariables };
    });
  return { servers, problems: [...parsed.problems, ...local] };
}

export function AddServer() {
  const text = useSignal("");
  const variables = useSignal(new Map<string, string>());
  const found = useSignal<Awaited<ReturnType<typeof read>>>({ servers: [], problems: [] });
  const storeSecrets = useSignal(false);

  useEffect(() => {
    let current = true;
    read(text.value, variables.value).then((result) => current && set(found, result)());
    return () => {
      current = false;
    };
  }, [text.value, variables.value]);

  const { servers, problems } = found.value;
  const needed = new Set([...variables.value.keys(), ...problems.flatMap(({ missing }) => missing ?? [])]);

  async function add() {
    // Read again, in case the last keystroke is still being parsed.
    found.value = await read(text.value, variables.value);
    for (const { name, config, mayHoldSecret } of found.value.servers) {
      addServer(name, config, { remember: storeSecrets.value || !mayHoldSecret });
    }
    if (found.value.servers.length > 0) closeModal();
  }

  function addOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || !/^https?:\S+$/.test(text.value.trim())) return;
    event.preventDefault();
    add();
  }

  return (
    <Modal title="Add a server" onSubmit={add}>
      <label class="field">
        URL or config
        <textarea
          class="config"
          required
          spellcheck={false}
          placeholder={PLACEHOLDER}
          onInput={(event) => set(text, event.currentTarget.value)()}
          onKeyDown={addOnEnter}
        />
        <small>Paste a config as it is, from Claude, Cursor, VS Code, Codex, Gemini CLI and others.</small>
      </label>
      {[...needed].sort().map((name) => (
        <label class="field" key={name}>
          {name}
          <input
            type="password"
            autocomplete="off"
            onInput={(event) =>
              set(variables, new Map(variables.value).set(name, event.currentTarget.value))()
            }
          />
        </label>
      ))}
      {servers.length > 0 && (
        <ul class="found" aria-label="Servers found">
          {servers.map(({ name, config }) => (
            <li key={name}>
              <strong>{name}</strong> <code>{urlOf(config).split("?")[0]}</code>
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
      {servers.some(({ mayHoldSecret }) => mayHoldSecret) && (
        <label class="check">
          <input
            type="checkbox"
            checked={storeSecrets.value}
            onChange={set(storeSecrets, !storeSecrets.value)}
          />
          Store headers and variables on this device. Otherwise servers that have them last until you reload.
        </label>
      )}
      <footer>
        <button type="submit" class="button primary">
          {servers.length > 1 ? `Add ${count(servers.length, "server")}` : "Add"}
        </button>
      </footer>
    </Modal>
  );
}
