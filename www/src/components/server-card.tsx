import { useSignal } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import type { CatalogueEntry, ServerState } from "mcp-wasm-client/host";
import { useEffect } from "preact/hooks";
import * as state from "../state/servers.js";
import { asText, count, messageOf, titleOf } from "../text.js";
import { Problem, Switch, set } from "./parts.js";

const STATUS = {
  connecting: "Connecting…",
  connected: "Connected",
  reconnecting: "Reconnecting…",
  "needs-auth": "Sign-in needed",
  failed: "Failed",
  disabled: "Off",
};

export function ServerCard({ server }: { server: ServerState }) {
  const { name, status, error, config } = server;
  const open = useSignal(false);
  const signInFailure = useSignal("");
  const client = state.host.client(name);
  const tools = state.catalogue.value.filter((entry) => entry.server === name);
  const summary =
    status === "connected"
      ? `${client?.protocolVersion} · ${count(tools.filter(({ enabled }) => enabled).length, "tool")}`
      : STATUS[status];

  function signIn() {
    signInFailure.value = "";
    state.auth.signIn(state.urlOf(config)).then(
      () => state.host.reconnect(name),
      (failure) => set(signInFailure, messageOf(failure))(),
    );
  }

  return (
    <section class="card server" aria-label={name}>
      <div class="server-head">
        <button type="button" aria-expanded={open.value} onClick={set(open, !open.value)}>
          <ChevronRight class="chevron" />
          <span class="lines">
            <span>
              <strong>{name}</strong> {state.isExample(name) && <small>example</small>}
            </span>
            <small>
              <span class={`dot ${status}`} role="img" aria-label={STATUS[status]} /> {summary}
            </small>
          </span>
        </button>
        <Switch
          label={`Use ${name}`}
          on={status !== "disabled"}
          onChange={(on) => state.setServerEnabled(name, on)}
        />
      </div>
      {status === "failed" && (
        <Problem>
          {messageOf(error)}
          <span class="row">
            {error?.kind === "denied" || error?.kind === "auth" ? <SignIn onClick={signIn} /> : null}
            <button type="button" class="button" onClick={() => state.host.reconnect(name)}>
              Try again
            </button>
          </span>
        </Problem>
      )}
      {status === "needs-auth" && (
        <div class="server-body">
          <small>{signInFailure.value || messageOf(error)}</small>
          <SignIn onClick={signIn} />
        </div>
      )}
      {open.value && <Details server={server} tools={tools} />}
    </section>
  );
}

const SignIn = ({ onClick }: { onClick(): void }) => (
  <button type="button" class="button primary" onClick={onClick}>
    Sign in
  </button>
);

function Details({ server, tools }: { server: ServerState; tools: CatalogueEntry[] }) {
  const { name, status } = server;
  const url = state.urlOf(server.config);
  const info = state.host.client(name)?.serverInfo;
  const signedIn = useSignal(false);
  useEffect(() => {
    state.auth.isSignedIn(url).then((yes) => set(signedIn, yes)(), set(signedIn, false));
  }, [url, status]);

  async function signOut() {
    await state.auth.signOut(url);
    // Reconnecting would ask for a sign-in straight away.
    state.setServerEnabled(name, false);
  }

  return (
    <div class="server-body">
      <small>
        {info && <div>{`${titleOf(info)} ${asText(info.version)}`}</div>}
        <code>{url}</code>
        {state.unsaved.has(name) && <div>Not stored: it goes when you reload.</div>}
      </small>
      {tools.length > 0 && (
        <ul class="tool-switches">
          {tools.map((entry) => (
            <li key={entry.name}>
              <span>{titleOf(entry.tool)}</span>
              {entry.alwaysAllowed && (
                <button
                  type="button"
                  class="tag"
                  title="Always allowed"
                  onClick={() => state.forgetApproval(entry)}
                >
                  Ask again
                </button>
              )}
              <Switch
                label={titleOf(entry.tool)}
                on={entry.enabled}
                onChange={(on) => state.setToolEnabled(entry, on)}
              />
            </li>
          ))}
        </ul>
      )}
      <div class="row">
        {signedIn.value && (
          <button type="button" class="button" onClick={signOut}>
            Sign out
          </button>
        )}
        {!state.isExample(name) && (
          <button type="button" class="button" onClick={() => state.removeServer(server)}>
            Remove
          </button>
        )}
      </div>
    </div>
  );
}
