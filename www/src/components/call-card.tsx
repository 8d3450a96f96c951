import { Ban, Check, CircleAlert, LoaderCircle } from "lucide-preact";
import type { CallToolResult } from "mcp-wasm-client";
import type { CallState } from "mcp-wasm-client/host";
import { createAppView, hasApp } from "mcp-wasm-client/ui";
import { useRef } from "preact/hooks";
import type { Call } from "../state/calls.js";
import type { AppState } from "../state/conversation.js";
import { host, servers } from "../state/servers.js";
import { site } from "../state/site.js";
import { suggest } from "../state/view.js";
import { asJson, asText, duration, textIn, titleOf } from "../text.js";
import { Block } from "./content.js";
import { Code, Mount, Problem } from "./parts.js";

function describe({ status, outcome }: CallState) {
  if (status === "approving") return ["waiting", "Waiting for you", LoaderCircle] as const;
  if (status === "running") return ["running", "Running", LoaderCircle] as const;
  if (outcome === "ok") return ["ok", "Done", Check] as const;
  if (outcome === "denied") return ["refused", "Denied", Ban] as const;
  if (outcome === "cancelled") return ["refused", "Stopped", Ban] as const;
  return ["failed", "Failed", CircleAlert] as const;
}

interface CardProps {
  call: Call;
  /** Without it, the tool's app cannot tell the model anything. */
  onAppState?(state: AppState): void;
}

/** An app is read from its server, which a reopened conversation may have to wait for. Once shown, it stays. */
function useHasConnected(name: string | undefined): boolean {
  const hasConnected = useRef(false);
  hasConnected.current ||= servers.value.some(
    (server) => server.name === name && server.status === "connected",
  );
  return hasConnected.current;
}

export function CallCard({ call, onAppState }: CardProps) {
  const state = call.state.value;
  const { tool, result, progress } = state;
  const [look, label, Icon] = describe(state);
  const title = tool ? titleOf(tool) : asText(state.name);
  // A search for tools has no server, and its result is of use to the model alone.
  const foldsResult = state.outcome === "ok" && !state.server;
  const hasConnected = useHasConnected(state.server);
  const showsApp = hasConnected && state.outcome === "ok" && tool && hasApp(tool);
  return (
    <article class={`card call ${look}`} aria-label={title}>
      <details>
        <summary>
          <Icon class="state" />
          <strong>{title}</strong>
          {state.server && <span class="tag">{state.server}</span>}
          <small>{call.elapsed === undefined ? label : `${label} · ${duration(call.elapsed)}`}</small>
        </summary>
        <div class="call-body">
          <p class="eyebrow">Arguments</p>
          <Code value={state.arguments ?? {}} />
          {(showsApp || foldsResult) && result && <p class="eyebrow">Result</p>}
          {(showsApp || foldsResult) && result && <Result result={result} server={state.server} />}
        </div>
      </details>
      {state.status === "running" && (
        <div class="call-body progress">
          {/* Another key, because a bar that has had a value cannot go back to having none. */}
          {progress?.total && progress.total > 0 && Number.isFinite(progress.progress) ? (
            <progress key="known" aria-label="Progress" value={progress.progress} max={progress.total} />
          ) : (
            <progress key="unknown" aria-label="Progress" />
          )}
          <small>{asText(progress?.message ?? progress?.task?.statusMessage)}</small>
          <button type="button" class="button" onClick={() => state.cancel()}>
            Stop
          </button>
        </div>
      )}
      {showsApp ? (
        <Mount class="app" create={() => appView({ call, onAppState })} />
      ) : (
        !foldsResult &&
        (result || look === "failed") && (
          <div class="call-body">
            {result ? <Result result={result} server={state.server} /> : <Problem>{call.failure}</Problem>}
          </div>
        )
      )}
    </article>
  );
}

function Result({ result, server }: { result: CallToolResult; server?: string }) {
  const { content = [], structuredContent } = result;
  // Servers repeat structured output as text, for older clients. Where a number was rounded, the two differ,
  // and the text has its true digits.
  const copy = asJson(structuredContent);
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

function appView({ call, onAppState }: CardProps) {
  const { server, tool, result, arguments: values } = call.state.value as Required<CallState>;
  return createAppView({
    host,
    server,
    tool,
    result,
    arguments: values as Record<string, unknown>,
    sandboxUrl: site.sandboxUrl,
    onMessage: (content) => suggest(textIn(content)),
    onModelContext:
      onAppState &&
      (({ content = [], structuredContent }) =>
        onAppState({ server, report: asJson({ text: textIn(content), data: structuredContent }) })),
  });
}
