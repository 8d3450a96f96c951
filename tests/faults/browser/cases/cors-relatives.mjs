// More CORS setups that are wrong or out of date, in a page and in a worker.
import { otherTools, tool } from "../../mock/features.mjs";
import { httpSse } from "../../mock/http-sse.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { modern } from "../../mock/modern.mjs";
import { check, namesCause, rejected, resolved, same, saysText } from "../check.mjs";

const OLD = ["content-type", "mcp-session-id"];
const CURRENT = [...OLD, "mcp-protocol-version", "mcp-method", "mcp-name"];
const without = (name) => ({ allow: CURRENT.filter((other) => other !== name) });

const run = async ({ connect, url, attempt, given }) => ({
  origin: location.origin,
  ...(await attempt(
    connect(url, given).then(async (client) => {
      await client.listTools();
      const result = await client.callTool("echo", { text: "hello" });
      await client.close();
      return result;
    }),
  )),
});

const inPageAndWorker = (fields) => [
  { run, ...fields },
  { run, ...fields, name: `${fields.name}-worker`, worker: true },
];

const connects = (name, server) =>
  inPageAndWorker({
    name,
    expect: "Connects and calls.",
    server,
    verdict: (outcome) => saysText(resolved(outcome), "hello"),
  });

const explains = (name, server, pattern, given) =>
  inPageAndWorker({
    name,
    expect: `A cors error that matches ${pattern}.`,
    server,
    given,
    verdict(outcome) {
      namesCause(outcome, pattern);
      same(outcome.kind, "cors", "kind");
    },
  });

const withoutCors = (x, status) => {
  x.res.removeHeader("access-control-allow-origin");
  x.send(status);
};

/** Speaks 2026-07-28 too, which a page can probe but not use: the allow-list lacks Mcp-Name. */
const bothEras = () =>
  legacy({
    cors: without("mcp-name"),
    intercept: (x, proceed) =>
      x.kind === "server/discover"
        ? x.reply({
            resultType: "complete",
            supportedVersions: ["2026-07-28", "2025-11-25"],
            capabilities: { tools: {} },
          })
        : x.headers["mcp-method"] === "tools/list"
          ? x.reply({ resultType: "complete", tools: [tool("echo")] })
          : proceed(x),
  });

const inputSchema = { type: "object", properties: { text: { type: "string", "x-mcp-header": "Text" } } };
const needsParamHeader = () =>
  modern({
    cors: { allow: CURRENT },
    tools: [tool("echo", { inputSchema })],
    on: { "tools/call": (x) => x.fail(-32020, "Header mismatch", 400) },
  });

export default [
  ...connects("cors-lacks-method", () => legacy({ cors: without("mcp-method") })),
  ...connects("cors-lacks-version-2025-11", () => legacy({ cors: { allow: OLD } })),
  ...connects("cors-lacks-name-both-eras", bothEras),
  ...connects("cors-http-sse-content-type-only", () => httpSse({ cors: { allow: ["content-type"] } })),
  ...connects("cors-refuses-delete", () => legacy({ cors: { methods: "POST" } })),
  ...connects("cors-missing-on-probe-error", () =>
    legacy({ intercept: (x, proceed) => (x.kind === "server/discover" ? withoutCors(x, 400) : proceed(x)) }),
  ),
  ...connects("cors-missing-on-http-sse-405", () =>
    httpSse({
      intercept: (x, proceed) => (x.verb === "POST" && x.path === "/mcp" ? withoutCors(x, 405) : proceed(x)),
    }),
  ),
  ...["mcp-method", "mcp-name", "mcp-protocol-version"].flatMap((name) =>
    explains(`cors-modern-lacks-${name}`, () => modern({ cors: without(name) }), new RegExp(name, "i")),
  ),
  ...explains("cors-lacks-session-id", () => legacy({ cors: without("mcp-session-id") }), /mcp-session-id/i),
  ...explains("cors-lacks-param-header", needsParamHeader, /mcp-param-text/i),
  ...explains("cors-lacks-own-header", () => legacy({ cors: { allow: CURRENT } }), /x-api-key/i, {
    headers: { "X-Api-Key": "key" },
  }),
  ...explains(
    "cors-session-hidden",
    () => legacy({ cors: { expose: [] } }),
    /(?=.*expose)(?=.*mcp-session-id)/is,
  ),
  ...explains("cors-wildcard-with-cookies", () => modern({ cors: { origin: "*" } }), /allow-credentials/i, {
    credentials: "include",
  }),
  ...Object.entries({ legacy, modern, httpSse }).flatMap(([wire, start]) =>
    Object.entries({ absent: false, "other-origin": { origin: "http://127.0.0.1:1" } }).flatMap(
      ([name, cors]) =>
        inPageAndWorker({
          name: `cors-${name}-${wire}`,
          expect: "A cors error that gives the page's origin.",
          server: () => start({ cors }),
          verdict(outcome) {
            namesCause(outcome, /CORS/);
            same([outcome.kind, outcome.message.includes(outcome.origin)], ["cors", true], outcome.message);
          },
        }),
    ),
  ),
  {
    name: "cors-challenge-hidden",
    expect: "A 401 whose WWW-Authenticate is hidden is an auth error that names the header.",
    server: () => legacy({ intercept: (x) => x.send(401, { "www-authenticate": "Bearer" }) }),
    run,
    verdict(outcome) {
      namesCause(outcome, /(?=.*expose)(?=.*www-authenticate)/is);
      same(outcome.kind, "auth", "kind");
    },
  },
  {
    name: "cors-retry-after-hidden",
    expect: "A list answered 429 is asked again even though the page cannot read Retry-After.",
    server: () =>
      modern({
        cors: { expose: [] },
        on: {
          "tools/list": (x, server) =>
            server.count(x.kind) > 1 ? server.serve(x) : x.send(429, { "retry-after": "1" }),
        },
      }),
    run,
    verdict: (outcome) => saysText(resolved(outcome), "hello"),
  },
  {
    name: "cors-missing-on-stale-session",
    expect: "After a restart whose 404 lacks CORS headers, the client works again by the second call.",
    server: () => legacy({ onStaleSession: (x) => withoutCors(x, 404) }),
    run: async ({ connect, url, attempt, server }) => {
      const client = await connect(url);
      await client.listTools();
      await server("restart");
      await attempt(client.callTool("echo", {}));
      return attempt(client.callTool("echo", { text: "hello" }));
    },
    verdict: (outcome) => saysText(resolved(outcome), "hello"),
  },
  {
    name: "cors-missing-on-gateway-error",
    expect: "A tool call whose 502 lacks CORS headers may have run, and is not sent again.",
    server: () => legacy(otherTools((x) => withoutCors(x, 502))),
    run: async ({ connect, url, attempt }) => attempt((await connect(url)).callTool("pay", {})),
    verdict(outcome, server) {
      namesCause(outcome, /unknown|may have/i);
      same(server.count("tools/call"), 1, "executions");
    },
  },
  {
    name: "cors-missing-on-routed-error",
    expect: "Nor is it when the gateway routes by Mcp-Name, and so fails whatever has that header.",
    server: () =>
      modern({
        intercept: (x, proceed) => (x.headers["mcp-name"] === "pay" ? withoutCors(x, 502) : proceed(x)),
      }),
    run: async ({ connect, url, attempt }) => attempt((await connect(url)).callTool("pay", {})),
    verdict(outcome, server) {
      rejected(outcome);
      same(server.count("tools/call"), 1, "executions");
    },
  },
  {
    name: "cors-lacks-last-event-id",
    expect: "A notification stream that may not send Last-Event-ID is reopened without it.",
    server: () =>
      legacy({
        cors: { allow: CURRENT },
        on: {
          GET: (x, server) =>
            server.count("GET") > 1 ? server.serve(x) : x.startStream().write("id: e1\ndata:\n\n").end(),
        },
      }),
    run: async ({ connect, url, server, until }) => {
      await connect(url, { onToolsChanged() {} });
      return until(() => server("announceTools"));
    },
    verdict: (reopened) => check(reopened, "never reopened"),
  },
  {
    name: "down-is-not-cors",
    expect: "A server that is down is a network error.",
    server: () => legacy(),
    run: async ({ connect, url, attempt, server }) => server("stop").then(() => attempt(connect(url))),
    verdict: (outcome) => check(outcome.kind === "network", `${outcome.kind}: ${outcome.message}`),
  },
];
