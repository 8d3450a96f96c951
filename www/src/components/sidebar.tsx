import { ChevronsUpDown, Plus, Sparkles } from "lucide-preact";
import { PROVIDERS } from "../models/providers.js";
import { lacksKey, model } from "../state/model.js";
import { allowsScripts, scriptsProblem, setAllowsScripts } from "../state/scripts.js";
import { servers } from "../state/servers.js";
import { setups } from "../state/setups.js";
import { openDialog, view } from "../state/view.js";
import { Contained, Problem, Switch, set } from "./parts.js";
import { ServerCard } from "./server-card.js";

export function Sidebar() {
  return (
    // On a phone it takes the place of the main view.
    <section
      role={view.value === "servers" ? "main" : "complementary"}
      class="sidebar"
      aria-label="Servers and model"
    >
      <h2 class="eyebrow">Servers</h2>
      <div class="servers">
        {servers.value.map((server) => {
          const setup = setups.value.get(server.name);
          return (
            <Contained key={server.name}>{setup && <ServerCard server={server} setup={setup} />}</Contained>
          );
        })}
        <button type="button" class="add-server" onClick={set(openDialog, { name: "add-server" })}>
          <Plus /> Add a server
        </button>
      </div>
      <h2 class="eyebrow">Model</h2>
      <button type="button" class="card model" onClick={set(openDialog, { name: "model" })}>
        <span class="tile">
          <Sparkles />
        </span>
        <span class="lines">
          <strong>{model.value?.name ?? "No model yet"}</strong>
          {lacksKey.value ? (
            <small class="danger">Needs its key</small>
          ) : (
            <small>{model.value ? PROVIDERS[model.value.provider].label : "Local or hosted"}</small>
          )}
        </span>
        <ChevronsUpDown />
      </button>
      <div class="scripts">
        <span class="lines">
          <strong>Scripts</strong>
          <small>The model may chain tools in code. Each call is still yours to allow.</small>
        </span>
        <Switch label="Let the model run scripts" on={allowsScripts.value} onChange={setAllowsScripts} />
      </div>
      {scriptsProblem.value && <Problem>{scriptsProblem.value}</Problem>}
    </section>
  );
}
