// Every transport in each era that it has, and the tests that take the suite over one of them.
import { after, before, describe, it } from "node:test";
import { serveHttp } from "../../servers/http.mjs";
import { serveHttpSse } from "../../servers/http-sse.mjs";
import { ERAS, HTTP_REVISIONS } from "../../servers/revisions.mjs";
import { serveWebSocket } from "../../servers/websocket.mjs";
import { workshop } from "../../servers/workshop.mjs";
import { LOCAL_TARGETS } from "./local-targets.mjs";
import { behavioursOf } from "./suite.mjs";
import { assertOnSchema, WITHOUT_SCHEMAS } from "./wire-schema.mjs";

export const inEachEra = (name, more) => ERAS.map((revision) => ({ name, revision, ...more }));

/** The routes that both Node and a browser have. One with `serve` is reached by its URL. */
export const ROUTES = [
  ...HTTP_REVISIONS.flatMap((revision) =>
    ["json", "sse"].map((replies) => ({
      name: `Streamable HTTP (${replies})`,
      revision,
      replies,
      serve: serveHttp,
    })),
  ),
  { name: "HTTP+SSE", revision: "2024-11-05", serve: (route) => serveHttpSse(workshop(route)) },
  ...inEachEra("WebSocket", { serve: serveWebSocket }),
  ...Object.keys(LOCAL_TARGETS).flatMap((name) => inEachEra(name)),
];

/** `start(url)` gives what startSuite() does. */
export function describeRoute(route, start, options) {
  describe(`${route.name}, ${route.revision}`, options, () => {
    let server;
    let suite;
    before(async () => {
      server = await route.serve?.(route);
      suite = await start(server?.url);
    });
    after(async () => {
      await suite?.stop();
      server?.stop();
    });

    for (const name of behavioursOf(route)) it(name, { timeout: 60_000 }, () => suite.run(name));

    it("sent only what the revision's schema allows", { skip: WITHOUT_SCHEMAS }, async () => {
      const sent = await suite.stop();
      assertOnSchema(server?.messages() ?? sent, route.revision);
    });
  });
}
