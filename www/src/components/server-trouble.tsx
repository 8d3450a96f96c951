// The part of a server's card that says what is wrong, and offers what may put it right.
import { useSignal } from "@preact/signals";
import { McpError } from "mcp-wasm-client";
import type { ServerState } from "mcp-wasm-client/host";
import { useEffect } from "preact/hooks";
import { explain, obstacleIn } from "../failures.js";
import { keyRefusalOf, troubleOf } from "../server-status.js";
import { changeServer } from "../state/server-changes.js";
import { host } from "../state/servers.js";
import type { ServerSetup } from "../state/setups.js";
import { authOf } from "../state/sign-in.js";
import { isExample, site } from "../state/site.js";
import { recordFailure } from "../state/traffic.js";
import { openDialog } from "../state/view.js";
import { firstClick, Problem, set } from "./parts.js";

export const EditButton = ({ name, label }: { name: string; label: string }) =>
  isExample(name) ? null : (
    <button type="button" class="button" onClick={set(openDialog, { name: "edit-server", server: name })}>
      {label}
    </button>
  );

interface Props {
  server: ServerState;
  setup: ServerSetup;
}

export function ServerTrouble(props: Props) {
  const { status, error } = props.server;
  if (status === "needs-auth" && obstacleIn(error) !== "no-oauth") return <SignIn {...props} />;
  return ["needs-auth", "failed", "reconnecting"].includes(status) ? <Failure {...props} /> : null;
}

function Failure({ server, setup }: Props) {
  const keyRefusal = keyRefusalOf(server);
  return (
    <Problem>
      {troubleOf(server)}
      <span class="row">
        {keyRefusal && <EditButton name={server.name} label={keyRefusal.remedy} />}
        <button type="button" class="button" onClick={firstClick(() => host.reconnect(server.name))}>
          Try again
        </button>
        <Remedy server={server} setup={setup} error={server.error} />
      </span>
    </Problem>
  );
}

const isCors = (error: unknown) => error instanceof McpError && error.kind === "cors";

function Remedy({ server: { name }, setup, error }: Props & { error: unknown }) {
  if (obstacleIn(error) === "no-registration") return <EditButton name={name} label="Add a client id" />;
  // A server that seems to have no sign-in may have one that CORS hides.
  const isBlocked = isCors(error) || (obstacleIn(error) === "no-oauth" && isCors(Object(error).cause));
  if (!isBlocked || !site.relayUrl || setup.relayed) return null;
  return (
    <button
      type="button"
      class="button"
      title="Its requests then go through the program that serves this page."
      onClick={() => changeServer(name, { relayed: true })}
    >
      Use the relay
    </button>
  );
}

/** A page cannot always tell that the popup was closed, so the buttons stay while it waits. */
function SignIn({ server, setup }: Props) {
  const attempt = useSignal<AbortController | undefined>();
  const failure = useSignal<unknown>(undefined);
  const keyRefusal = keyRefusalOf(server);

  async function signIn() {
    const controller = new AbortController();
    attempt.value?.abort();
    attempt.value = controller;
    failure.value = undefined;
    try {
      await authOf(setup).signIn(setup.config.url, { signal: controller.signal });
      // The host follows a new sign-in by itself, but not one that was there already.
      if (host.servers().includes(server)) host.reconnect(server.name);
    } catch (error) {
      if (controller.signal.aborted) return;
      failure.value = error;
      recordFailure(server.name, "Sign-in", error);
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
      {failure.value !== undefined && (
        <Problem>
          {explain(failure.value)}
          <Remedy server={server} setup={setup} error={failure.value} />
        </Problem>
      )}
      <div class="row">
        {keyRefusal && <EditButton name={server.name} label={keyRefusal.remedy} />}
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
