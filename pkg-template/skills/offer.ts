import { McpError } from "../../src/js/error.js";
import { type HostInternals, INTERNALS, LISTING } from "../host/internals.js";
import type { Host, ServerState } from "../host/types/host.js";
import type { TurnContext } from "../host/types/turn.js";
import { borrowing } from "../wasm/loan.js";
import { load, wasm } from "../wasm/skills.js";
import type { SkillOffer, SkillOfferOptions } from "./types.js";

/**
 * Offers the skills of a host's servers to its model, by name and description. The host gains tools with which the
 * model loads a skill, once the user allows it, and reads its files. It has none while no server has skills.
 *
 * They are `load_skill`, `read_skill_file` and, once the list is over 16 kB, `find_skills`. A `lazy` server's skills
 * come once it has started. A server gets 10 seconds for each page of its list, and 4 MiB of descriptions. A skill
 * that lies inside another needs consent of its own.
 */
export async function offerSkills(host: Host, options: SkillOfferOptions): Promise<SkillOffer> {
  await load();
  const offer = borrowing(wasm.OfferHandle, options);
  const internals = (host as { [INTERNALS]?: HostInternals })?.[INTERNALS];
  if (!internals) {
    throw new McpError("usage", "The first argument must be a host, from createHost().");
  }
  const { name = "skills" } = options;
  if (host.servers().some((server) => server.name === name)) {
    throw new McpError("usage", `The host has a server called "${name}". Give offerSkills() another name.`);
  }

  const watchers = new Set<() => void>();
  function announceIf(hasChanged: boolean) {
    if (hasChanged) for (const watcher of watchers) watcher();
  }
  const follow = (state: ServerState) => announceIf(offer.follow(state, host.client(state.name)));
  host.servers().forEach(follow);
  const listeners = [
    host.on("status", follow),
    host.on("removed", ({ server }) => announceIf(offer.remove(server))),
    host.on("resourcesChanged", ({ server }) => announceIf(offer.outdate(server))),
  ];

  const { askerAt, guestAt } = internals;
  const functionOf = (tool: string) => ({
    waitsForUser: true,
    execute: (args: object, context: TurnContext) => offer.callTool(tool, args, { ...context, askerAt }),
  });
  const functions = {
    ...Object.fromEntries(wasm.skillToolNames().map((tool) => [tool, functionOf(tool)])),
    [LISTING]: {
      tools: () => offer.listTools({ askerAt }),
      async asker() {
        const guests = offer.listedServers().map((server) => guestAt(server).catch(() => "unknown"));
        return (await Promise.all(guests)).join("");
      },
      listen(watcher: () => void) {
        watchers.add(watcher);
        return () => watchers.delete(watcher);
      },
    },
  };
  await host.addServer(name, { functions, trusted: true });

  const isOurs = ({ config }: { config: object }) => "functions" in config && config.functions === functions;
  return {
    forgetApproval: (server, uri) => offer.forgetApproval(server, uri),
    async close() {
      for (const remove of listeners) remove();
      if (host.servers().some(isOurs)) await host.removeServer(name);
    },
  };
}
