// What the user has typed and got in Explore. It outlives the view, but not its server or the account there.
import { type Signal, signal } from "@preact/signals";
import type { CatalogueEntry } from "mcp-wasm-client/host";
import { parseExactJson, stringifyExactJson } from "mcp-wasm-client/ui";
import { type Call, type CardState, isDone } from "./calls.js";
import { callDirectly, isResumable } from "./direct-calls.js";
import { servers } from "./servers.js";
import { forgetMessages } from "./traffic.js";
import { exploring } from "./view.js";

/** For each tool. */
const MAX_RUNS = 20;
const TASKS_KEY = "mcp-chat tasks";
const VERSION = 1;

/** Each map is by item. A value's type is the business of the view that keeps it. */
interface Explored {
  forms: Map<string, unknown>;
  answers: Map<string, unknown>;
  runs: Map<string, Signal<Call[]>>;
}

const byServer = new Map<string, Signal<Explored>>();

export function getOrAdd<Value>(map: Map<string, unknown>, key: string, create: () => Value): Value {
  if (!map.has(key)) map.set(key, create());
  return map.get(key) as Value;
}

const nothingExplored = (): Explored => ({ forms: new Map(), answers: new Map(), runs: new Map() });

const signalOf = (server: string) => getOrAdd(byServer, server, () => signal(nothingExplored()));

/** A new object once anything was forgotten. */
export const exploredOn = (server: string): Explored => signalOf(server).value;

export function forgetExplored(server: string, kept?: Partial<Explored>) {
  const explored = signalOf(server);
  const calls = [...explored.peek().runs.values()].flatMap((runs) => runs.peek());
  explored.value = { ...nothingExplored(), ...kept };
  // With no card, a call could not be stopped.
  for (const call of calls) call.state.peek().cancel();
  forgetMessages(server);
}

/** Another key may be another account's. The forms stay, since a wrong key is put right to run one again. */
export const forgetResults = (server: string) =>
  forgetExplored(server, { forms: signalOf(server).peek().forms });

/** Newest first. */
export const runsOf = (server: string, tool: string) =>
  getOrAdd(exploredOn(server).runs, tool, () => signal<Call[]>([]));

/** Whether `call` has these arguments, and still waits for its server. */
function isWaitingWith(call: Call, values: unknown): boolean {
  const { server, arguments: own } = call.state.value;
  const isConnected = servers.value.some(({ name, status }) => name === server && status === "connected");
  return (
    !isDone(call) && !(call.sent && isConnected) && stringifyExactJson(own) === stringifyExactJson(values)
  );
}

/** Run, pressed again while its server is away, is the same run. */
export function runTool({ name, server, tool }: CatalogueEntry, values: Record<string, unknown>) {
  if (runsOf(server, tool.name).value.some((run) => isWaitingWith(run, values))) return;
  addRun({ id: "", name, origin: "user", server, tool, arguments: values, status: "waiting", cancel() {} });
}

function addRun(state: CardState) {
  const { server, tool, taskId } = state as Required<CardState>;
  const runs = runsOf(server, tool.name);
  const call: Call = { state: signal(state), sent: taskId !== undefined };
  runs.value = [call, ...runs.value].filter((run, index) => index < MAX_RUNS || !isDone(run));
  callDirectly(call, keepTasks);
}

/** For as long as they run, and for this tab alone. */
function keepTasks() {
  const runs = [...byServer.values()].flatMap((explored) => [...explored.peek().runs.values()]);
  const tasks = runs.flatMap((calls) => calls.peek().map(({ state }) => state.peek())).filter(isResumable);
  try {
    if (tasks.length > 0) sessionStorage.setItem(TASKS_KEY, stringifyExactJson({ version: VERSION, tasks }));
    else sessionStorage.removeItem(TASKS_KEY);
  } catch {
    // Storage is full or forbidden. The tasks run all the same.
  }
}

function keptTasks(): CardState[] {
  try {
    const { version, tasks } = Object(parseExactJson(sessionStorage.getItem(TASKS_KEY) ?? "{}"));
    return version === VERSION ? tasks.filter(isResumable) : [];
  } catch {
    return [];
  }
}

/** Takes up the tasks that were running when this tab was reloaded. */
export function resumeRuns() {
  for (const state of keptTasks().toReversed()) {
    addRun(state);
    exploring.value = { kind: "tools", server: state.server, id: state.tool?.name };
  }
}
