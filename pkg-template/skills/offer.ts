import { McpError } from "../../src/js/error.js";
import type { Host } from "../host/types/host.js";
import { borrowing } from "../wasm/loan.js";
import { load, wasm } from "../wasm/skills.js";
import { ToolServer } from "./tool-server.js";
import type { SkillOffer, SkillOfferOptions } from "./types.js";

/** A call waits for the user, and the requests that it makes have timeouts of their own. */
const A_DAY = 24 * 60 * 60 * 1000;

/**
 * Offers the skills of a host's servers to its model, by name and description. The host gains tools with which the
 * model loads a skill, once the user allows it, and reads its files. It has none while no server has skills.
 */
export async function offerSkills(host: Host, options: SkillOfferOptions): Promise<SkillOffer> {
  await load();
  const offer = borrowing(wasm.OfferHandle, host, options);
  const { name = "skills" } = options;
  if (host.servers().some((server) => server.name === name)) {
    throw new McpError("usage", `The host has a server called "${name}". Give offerSkills() another name.`);
  }

  let server: ToolServer | undefined;
  const transport = () => (server = new ToolServer(offer));
  const announceIf = (hasChanged: boolean) => hasChanged && server?.announceChange();
  const listeners = [
    host.on("status", () => announceIf(offer.followHost())),
    host.on("removed", () => announceIf(offer.followHost())),
    host.on("resourcesChanged", (event) => announceIf(offer.outdate(event.server))),
  ];
  await host.addServer(name, { transport, trusted: true, timeout: A_DAY });

  const isOurs = ({ config }: { config: object }) => "transport" in config && config.transport === transport;
  return {
    forgetApproval: (server, uri) => offer.forgetApproval(server, uri),
    async close() {
      for (const remove of listeners) remove();
      if (host.servers().some(isOurs)) await host.removeServer(name);
    },
  };
}
