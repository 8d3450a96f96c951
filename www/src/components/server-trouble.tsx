// The part of a server's card that says what is wrong, and offers what may put it right.
import { useSignal } from "@preact/signals";
import type { ServerState } from "mcp-wasm-client/host";
import { useEffect } from "preact/hooks";
import { explain } from "../failures.js";
import { keyRefusalOf, troubleOf } from "../server-status.js";
import { auth } from "../state/client-options.js";
import { configOf } from "../state/saved-servers.js";
import { putServer, unsaved } from "../state/server-changes.js";
import { host, setupOf } from "../state/servers.js";
import { isExample, site } from "../state/site.js";
import { openDialog } from "../state/view.js";
import { firstClick, Problem, set } from "./parts.js";

export const EditButton = ({ name, label }: { name: string; label: string }) =>
  isExample(name) ? null : (
    <button type="button" class="button" onClick={set(openDialog, { name: "edit-server", server: name })}>
      {label}
    </button>
  );

export function ServerTrouble({ server }: { server: ServerState }) {
  switch (server.status) {
    case "needs-auth":
      return <SignIn server={server} />;
    case "failed":
    case "reconnecting":
      return <Failure server={server} />;
    default:
      return null;
  }
}

function Failure({ server }: { server: ServerState }) {
  const { name, error } = server;
  const setup = setupOf(name);
  const offersRelay = error?.kind === "cors" && site.relayUrl && setup && !setup.relayed;
  return (
    <Problem>
      {troubleOf(server)}
      <span class="row">
        <button type="button" class="button" onClick={firstClick(() => host.reconnect(name))}>
          Try again
        </button>
        {offersRelay && (
          <button
            type="button"
            class="button"
            title="Its requests then go through the program that serves this page."
            onClick={() => putServer(name, { ...setup, relayed: true }, { remember: !unsaved.has(name) })}
          >
            Use the relay
          </button>
        )}
      </span>
    </Problem>
  );
}

/** A page cannot always tell that the popup was closed, so the buttons stay while it waits. */
function SignIn({ server }: { server: ServerState }) {
  const attempt = useSignal<AbortController | undefined>();
  const failure = useSignal("");
  const keyRefusal = keyRefusalOf(server);

  async function signIn() {
    const controller = new AbortController();
    attempt.value?.abort();
    attempt.value = controller;
    failure.value = "";
    try {
      await auth.signIn(configOf(server).url, { signal: controller.signal });
      // The host follows a new sign-in by itself, but not one that was there already.
      if (host.servers().includes(server)) host.reconnect(server.name);
    } catch (error) {
      if (!controller.signal.aborted) failure.value = explain(error);
    } finally {
      if (attempt.value === controller) attempt.value = undefined;
    }
  }

  const cancel = () => attempt.value?.abort();
  useEffect(() => cancel, []);

  const signInLabel = keyRefusal ? "Sign in instead" : "Sign in";
  return (
    <div class="server-body">
      {keyRefusal && <small>{keyRefusal.reason}</small>}
      {attempt.value && <small role="status">Finish signing in, in the other window.</small>}
      {failure.value && <Problem>{failure.value}</Problem>}
      <div class="row">
        {keyRefusal && <EditButton name={server.name} label="Change the key" />}
        <button type="button" class={keyRefusal ? "button" : "button primary"} onClick={firstClick(signIn)}>
          {attempt.value ? "Open it again" : signInLabel}
        </button>
        {attempt.value && (
          <button type="button" class="button" onClick={cancel}>
            Cancel
          </button>
        )}
      </div>
    </div>
  );
}
