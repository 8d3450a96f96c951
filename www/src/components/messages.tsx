// The protocol's messages, with their timings.
import { useSignal } from "@preact/signals";
import { Activity, ArrowDownLeft, ArrowUpRight, CircleX, Plug, Search, TriangleAlert } from "lucide-preact";
import { type TrafficEntry, traffic } from "../state/traffic.js";
import { duration } from "../text.js";
import { Code, set } from "./parts.js";

const KINDS = {
  out: ["Sent", ArrowUpRight],
  in: ["Received", ArrowDownLeft],
  warning: ["Warning", TriangleAlert],
  failure: ["Failed", CircleX],
  probe: ["Tried", Search],
  status: ["Status", Plug],
} as const;

export function Messages() {
  // A server that keeps failing is tried again and again, and would bury the others.
  const chosen = useSignal("");
  const names = new Set(traffic.value.map(({ server }) => server).filter(Boolean));
  const only = names.has(chosen.value) ? chosen.value : "";
  if (traffic.value.length === 0) {
    return (
      <div class="empty">
        <Activity />
        <p>Run a tool, and every message to and from its server appears here.</p>
      </div>
    );
  }
  return (
    <section class="scroller" aria-label="Messages">
      <div class="column traffic">
        <div class="row">
          <h2>Messages</h2>
          <small>Newest first</small>
          <select
            aria-label="Server"
            value={only}
            onChange={(event) => set(chosen, event.currentTarget.value)()}
          >
            <option value="">All servers</option>
            {[...names].sort().map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
          <button type="button" class="button" onClick={set(traffic, [])}>
            Clear
          </button>
        </div>
        <div class="card">
          {traffic.value
            .filter(({ server }) => !only || server === only)
            .map((entry) => (
              <Message key={entry} entry={entry} />
            ))}
        </div>
      </div>
    </section>
  );
}

function Message({ entry }: { entry: TrafficEntry }) {
  const open = useSignal(false);
  const [kind, Icon] = KINDS[entry.kind];
  return (
    <details class={entry.kind} onToggle={(event) => set(open, event.currentTarget.open)()}>
      <summary>
        <Icon role="img" aria-label={kind} />
        <code>{entry.label}</code>
        {entry.outcome && <span class={entry.isFault ? "tag error" : "tag"}>{entry.outcome}</span>}
        <small class="from">{entry.server}</small>
        <strong class="elapsed">{entry.elapsed !== undefined && duration(entry.elapsed)}</strong>
        <time>{entry.time.toLocaleTimeString(undefined, { hour12: false })}</time>
      </summary>
      {open.value && <Code value={entry.text} />}
    </details>
  );
}
