import { startAuthorizationServer } from "./authorization-server.mjs";
import { startProtectedServer } from "./protected-server.mjs";

/** Both real servers, for the length of test `t`. Each reads its own options. */
export async function startServers(t, options) {
  const authorization = await startAuthorizationServer(options);
  const server = await startProtectedServer(authorization, options);
  t.after(() => [server.stop(), authorization.stop()]);
  return { authorization, server };
}
