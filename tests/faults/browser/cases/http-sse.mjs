// 2024-11-05 servers, given to the client by URL alone.

import { setTimeout as sleep } from "node:timers/promises";
import { httpSse } from "../../mock/http-sse.mjs";
import { check, namesCause, same, saysText } from "../check.mjs";
import { echoWorks } from "../echo.mjs";

const TOKEN = "Bearer made-up-token";

export default [
  {
    name: "http-sse-by-url",
    expect: "Falls back to HTTP+SSE without being told to.",
    server: () => httpSse(),
    ...echoWorks(),
  },
  {
    name: "http-sse-foreign-endpoint",
    expect: "Credentials never follow an endpoint event to another origin.",
    server: () => httpSse({ authorization: TOKEN, foreignEndpoint: true }),
    given: TOKEN,
    run: ({ connect, url, attempt, given }) =>
      attempt(connect(url, { headers: { Authorization: given } }).then(() => "connected")),
    verdict: (outcome, server) => {
      check(
        !server.foreign.log.some(({ headers }) => headers.authorization),
        "the token was sent to the second origin",
      );
      namesCause(outcome, /origin/i);
    },
  },
  {
    name: "http-sse-restart",
    expect: "After a restart the client opens a new stream, and says that the tools may have changed.",
    server: () => httpSse(),
    run: async ({ connect, url, server, until }) => {
      let changes = 0;
      const client = await connect(url, { onToolsChanged: () => changes++ });
      await server("restart");
      return { heard: await until(() => changes), result: await client.callTool("echo", { text: "hello" }) };
    },
    verdict({ heard, result }, server) {
      saysText(result, "hello");
      same([heard, server.openStreams()], [true, 1], "the change and the streams");
    },
  },
  {
    name: "http-sse-cut",
    expect: "A call whose stream is cut fails at once, and is not sent again.",
    server: () => httpSse({ on: { "tools/call": (x) => sleep(200).then(() => x.cut()) } }),
    run: async ({ connect, url, attempt }) => attempt((await connect(url)).callTool("pay", {})),
    verdict(outcome, server) {
      namesCause(outcome, /unknown|may have/i);
      same(server.count("tools/call"), 1, "executions");
    },
  },
  ...[401, 503].map((status) => ({
    name: `http-sse-stream-${status}`,
    expect: `A ${status} for the stream is reported as that.`,
    server: () => httpSse({ intercept: (x, proceed) => (x.verb === "GET" ? x.send(status) : proceed(x)) }),
    run: ({ connect, url, attempt }) => attempt(connect(url)),
    verdict: (outcome) => namesCause(outcome, new RegExp(`HTTP ${status}`)),
  })),
];
