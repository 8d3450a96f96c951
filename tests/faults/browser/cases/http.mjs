// Proxies, gateways and servers that bend the HTTP or JSON-RPC rules.

import { echoResult, unlessEcho } from "../../mock/features.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { check, hasTools, namesCause, resolved, saysText } from "../check.mjs";
import { echoWorks } from "../echo.mjs";

const html = (status, title) => (x) =>
  x.send(status, { "content-type": "text/html" }, `<!doctype html><title>${title}</title><h1>${title}</h1>`);

export default [
  {
    name: "html-login-page",
    expect: "A 200 HTML page in place of the server gives an error that says so.",
    server: () => legacy({ intercept: html(200, "Welcome back") }),
    run: ({ connect, url, attempt }) => attempt(connect(url).then((client) => client.listTools())),
    verdict: (outcome) => namesCause(outcome, /html|content.type|log.?in|sign.?in|web page/i),
  },
  {
    name: "html-502",
    expect: "A 502 page rejects that call with an error that gives the status, and the next call works.",
    server: () => legacy({ on: { "tools/call": unlessEcho(html(502, "Something went wrong")) } }),
    run: async ({ connect, url, attempt }) => {
      const client = await connect(url);
      return {
        outcome: await attempt(client.callTool("broken", {})),
        next: await client.callTool("echo", { text: "hello" }),
      };
    },
    verdict: ({ outcome, next }) => {
      namesCause(outcome, /\b502\b|bad gateway/i);
      saysText(next, "hello");
    },
  },
  {
    name: "retry-after-429",
    expect: "A list answered 429 with Retry-After: 1 is retried, no sooner than that, and succeeds.",
    server: () =>
      legacy({
        on: {
          "tools/list": (x, server) =>
            server.count("tools/list") > 1
              ? server.serve(x)
              : x.send(429, { "retry-after": "1" }, "Slow down"),
        },
      }),
    run: async ({ connect, url, attempt }) => attempt((await connect(url)).listTools()),
    verdict: (outcome, server) => {
      hasTools(resolved(outcome), ["echo"]);
      const [first, second] = server.seen("tools/list");
      check(second.at - first.at >= 950, `retried after only ${second.at - first.at} ms`);
    },
  },
  {
    name: "notification-200",
    expect: "Accepts an empty 200 in place of 202 for a notification.",
    server: () =>
      legacy({
        on: { "notifications/initialized": (x) => x.send(200, { "content-type": "application/json" }) },
      }),
    ...echoWorks(),
  },
  {
    name: "discover-method-not-found",
    expect: "Falls back to initialize when server/discover is answered 200 with error -32601.",
    server: () =>
      legacy({
        intercept: (x, proceed) =>
          x.kind === "server/discover" ? x.fail(-32601, "Method not found") : proceed(x),
      }),
    ...echoWorks(),
  },
  {
    name: "null-error",
    expect: "Reads error: null beside a result as success.",
    server: () =>
      legacy({ on: { "tools/call": (x) => x.json({ ...x.envelope(echoResult(x)), error: null }) } }),
    ...echoWorks(),
  },
];
