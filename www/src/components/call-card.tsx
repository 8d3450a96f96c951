import { useSignal } from "@preact/signals";
import { Ban, Check, CircleAlert, LoaderCircle } from "lucide-preact";
import type { CallToolResult } from "mcp-wasm-client";
import { hasApp, readableJson } from "mcp-wasm-client/ui";
import { appServers } from "../state/apps.js";
import type { Call } from "../state/calls.js";
import type { AppState } from "../state/conversation.js";
import { scriptOf } from "../state/scripts.js";
import { SKILLS_SERVER } from "../state/servers.js";
import { asText, duration, titleOf } from "../text.js";
import { AppFrame } from "./app-frame.js";
import { Block } from "./content.js";
import { Code, Contained, Problem, set } from "./parts.js";

function describe({ state, declined }: Call) {
  const { status, outcome, result } = state.value;
  if (status === "waiting") return ["waiting", "Waiting for the server", LoaderCircle] as const;
  if (status === "approving") return ["waiting", "Waiting for you", LoaderCircle] as const;
  if (status === "running") return ["running", "Running", LoaderCircle] as const;
  if (outcome === "ok") return ["ok", "Done", Check] as const;
  if (outcome === "denied") return ["refused", "Denied", Ban] as const;
  if (outcome === "cancelled") return ["refused", "Stopped", Ban] as const;
  if (declined) return ["refused", "Declined", Ban] as const;
  if (outcome === "failed" && result) return ["failed", "Ran, with an odd result", CircleAlert] as const;
  return ["failed", "Failed", CircleAlert] as const;
}

interface CardProps {
  call: Call;
  /** The calls that it made, if it is a script. */
  made?: Call[];
  /** Without it, the tool's app cannot tell the model anything. */
  onAppState?(state: AppState): void;
}

export function CallCard({ call, made = [], onAppState }: CardProps) {
  const state = call.state.value;
  const { tool, result, progress } = state;
  const [look, label, Icon] = describe(call);
  const script = scriptOf(call);
  const title = script ? "Script" : tool ? titleOf(tool) : asText(state.name);
  const server = script || state.server === SKILLS_SERVER ? undefined : state.server;
  // What the host's own tools return is for the model, and what a script's calls return is for the script.
  const foldsResult = look !== "failed" && !script && (!server || Boolean(state.parent));
  const appKey =
    server && !foldsResult && state.outcome === "ok" && tool && hasApp(tool) && appServers.value.get(server);
  const showsApp = Boolean(appKey);
  return (
    <article class={`card call ${look}`} aria-label={title}>
      <details>
        <summary>
          <Icon class="state" />
          <strong>{title}</strong>
          {server && <span class="tag">{server}</span>}
          <small>{call.elapsed === undefined ? label : `${label} · ${duration(call.elapsed)}`}</small>
        </summary>
        <div class="call-body">
          <p class="eyebrow">{script ? "Code" : "Arguments"}</p>
          <Code value={script ?? state.arguments ?? {}} />
          {(showsApp || foldsResult) && result && <p class="eyebrow">Result</p>}
          {(showsApp || foldsResult) && result && <Result result={result} server={server} />}
        </div>
      </details>
      {made.length > 0 && <ScriptCalls calls={made} />}
      {(state.status === "running" || state.status === "waiting") && (
        <div class="call-body progress">
          {/* Another key, because a bar that has had a value cannot go back to having none. */}
          {progress?.total && progress.total > 0 && Number.isFinite(progress.progress) ? (
            <progress key="known" aria-label="Progress" value={progress.progress} max={progress.total} />
          ) : (
            <progress key="unknown" aria-label="Progress" />
          )}
          <small>{asText(progress?.message ?? progress?.task?.statusMessage)}</small>
          {/* A call that another tab runs has come from storage, without its functions. */}
          {Object.hasOwn(state, "cancel") && (
            <button type="button" class="button" onClick={() => state.cancel()}>
              Stop
            </button>
          )}
        </div>
      )}
      {showsApp ? (
        <AppFrame key={appKey} state={state} onAppState={onAppState} />
      ) : (
        !foldsResult &&
        (result || look === "failed") && (
          <div class="call-body">
            {look === "failed" && call.failure && <Problem>{call.failure}</Problem>}
            {result && <Result result={result} server={server} />}
          </div>
        )
      )}
    </article>
  );
}

const LATEST_CALLS = 5;

function ScriptCalls({ calls }: { calls: Call[] }) {
  const showsAll = useSignal(false);
  const shown = showsAll.value ? calls : calls.slice(-LATEST_CALLS);
  return (
    <div class="call-body">
      {shown.length < calls.length && (
        <button type="button" class="button" onClick={set(showsAll, true)}>
          Show all {calls.length} calls
        </button>
      )}
      {shown.map((call) => (
        <Contained key={call}>
          <CallCard call={call} />
        </Contained>
      ))}
    </div>
  );
}

function Result({ result, server }: { result: CallToolResult; server?: string }) {
  const { content = [], structuredContent } = result;
  // Servers repeat structured output as text, for older clients. Where a number was rounded, the two differ,
  // and the text has its true digits.
  const copy = readableJson(structuredContent);
  const blocks = content.filter((block) => block?.type !== "text" || !copy || block.text !== copy);
  return (
    <>
      {blocks.map((block, index) => (
        <Block key={index} block={block} server={server} />
      ))}
      {copy && <Code value={structuredContent} />}
      {!copy && blocks.length === 0 && <small>The tool returned nothing.</small>}
    </>
  );
}
