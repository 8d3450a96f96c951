// Whether the model may chain tools in a script. The engine loads only once it may.
import { computed, effect, signal } from "@preact/signals";
import type { CodeOffer } from "mcp-wasm-client/code";
import { explain } from "../failures.js";
import { type Call, runningCalls } from "./calls.js";
import { host } from "./servers.js";
import { changeSettings, onSettingsChange, readSettings } from "./settings.js";
import { setups } from "./setups.js";

const SERVER = "code";

export const allowsScripts = signal(readSettings().scripts === true);

/** Why there are none, though they are allowed. */
export const scriptsProblem = signal("");

/** Resolves once the model's tools are as the switch says. */
export let scriptsSettled = Promise.resolve();

export function setAllowsScripts(scripts: boolean) {
  allowsScripts.value = scripts;
  changeSettings(() => ({ scripts }));
}

/** The script that a call runs, if it runs one. */
export function scriptOf({ state }: Call): string | undefined {
  const { server, tool, arguments: values } = state.value;
  const { code } = Object(values);
  const isScript = server === SERVER && tool?.name === "run" && !setups.peek().has(SERVER);
  return isScript && typeof code === "string" ? code : undefined;
}

let offer: CodeOffer | undefined;

/** For a model that searches: it would not think of looking for these. */
export const scriptTools = () => (offer ? [`${SERVER}__*`] : []);

async function apply(isWanted: boolean, isNameTaken: boolean) {
  await offer?.close();
  offer = undefined;
  if (!isWanted) return;
  if (isNameTaken) throw new Error(`Scripts need the name "${SERVER}". Rename your server that has it.`);
  offer = await (await import("mcp-wasm-client/code")).offerCode(host);
}

export function followScriptsSwitch() {
  // A script that is running may finish.
  const isWanted = computed(() => allowsScripts.value || runningCalls.value.some((call) => scriptOf(call)));
  const isNameTaken = computed(() => setups.value.has(SERVER));
  effect(() => {
    const wish = [isWanted.value, isNameTaken.value] as const;
    scriptsSettled = scriptsSettled
      .then(() => apply(...wish))
      .then(() => "", explain)
      .then((problem) => {
        scriptsProblem.value = problem;
      });
  });
  onSettingsChange(() => {
    allowsScripts.value = readSettings().scripts === true;
  });
}
