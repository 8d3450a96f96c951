// The official SDKs' other transports plug in unchanged too.
import assert from "node:assert/strict";
import { it } from "node:test";
import { SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { serveHttp } from "../servers/http.mjs";
import { serveHttpSse } from "../servers/http-sse.mjs";
import { LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { workshop } from "../servers/workshop.mjs";
import { announceUntilHeard, call, collect, SAMPLE, samplingRequest } from "./support/helpers.mjs";
import { workshopProgram } from "./support/programs.mjs";
import { connected, serving } from "./support/session.mjs";

const over = (Transport, serve) => async (t, revision) =>
  new Transport(new URL((await serving(t, serve({ revision }))).url));
const serveSse = (settings) => serveHttpSse(workshop(settings));

for (const [name, revision, make] of [
  ["2.x Streamable HTTP", MODERN, over(StreamableHTTPClientTransport, serveHttp)],
  ["2.x Streamable HTTP", LAST_LEGACY, over(StreamableHTTPClientTransport, serveHttp)],
  ["2.x HTTP+SSE", "2024-11-05", over(SSEClientTransport, serveSse)],
  ["1.x Streamable HTTP", LAST_LEGACY, over(Http1, serveHttp)],
  ["1.x stdio", MODERN, (_, revision) => new Stdio1(workshopProgram(revision))],
  ["1.x stdio", LAST_LEGACY, (_, revision) => new Stdio1(workshopProgram(revision))],
]) {
  it(`${name}, ${revision}`, async (t) => {
    const client = await connected(t, await make(t, revision), { onSampling: () => SAMPLE });
    assert.equal(client.protocolVersion, revision);
    assert.deepEqual(await call(client, "ask", { rounds: [[samplingRequest()]] }), [SAMPLE]);
    await announceUntilHeard(client, collect(client, "toolsChanged"), { event: "toolsChanged" });
  });
}
