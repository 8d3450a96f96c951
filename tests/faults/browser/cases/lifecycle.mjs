// Giving up: abort, timeout and close.
import { setTimeout as sleep } from "node:timers/promises";
import { echoResult, unlessEcho } from "../../mock/features.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { check, rejected, resolved, same, saysText } from "../check.mjs";
import { inBothEras } from "../eras.mjs";

const neverAnswers = { on: { "tools/call": unlessEcho((x) => x.startStream().write(": working\n\n")) } };

// Takes 3.2 s and reports progress every 200 ms, provided that the call has a progress token.
async function worksSlowly(x) {
  x.startStream();
  for (let step = 1; step <= 16 && x.open; step++) {
    x.progress(step);
    await sleep(200);
  }
  x.event(x.envelope(echoResult(x))).end();
}

// A legacy server learns of a cancellation from a notification, a modern one from the closed stream.
function serverWasTold(server) {
  const [call] = server.seen("tools/call");
  if (!call.session) return check(!call.open, "the response stream was left open");
  check(
    server.seen("notifications/cancelled").some(({ params }) => params.requestId === call.id),
    "no notifications/cancelled was sent",
  );
}

export default [
  ...inBothEras({
    name: "abort",
    expect: "Aborting rejects the call at once and tells the server.",
    script: neverAnswers,
    run: async ({ connect, url, server, attempt, until }) => {
      const client = await connect(url);
      const controller = new AbortController();
      const call = client.callTool("slow", {}, { signal: controller.signal });
      call.catch(() => {});
      await until(() => server("count", "tools/call"));
      controller.abort();
      const outcome = await attempt(call);
      await until(async () => !(await server("stillOpen", "tools/call")));
      if (await server("count", "initialize")) await until(() => server("count", "notifications/cancelled"));
      return outcome;
    },
    verdict: (outcome, server) => {
      rejected(outcome);
      serverWasTold(server);
    },
  }),
  {
    name: "progress-keeps-alive",
    expect: "Progress keeps a call alive past timeoutMs, even though the host gave no onProgress.",
    server: () => legacy({ on: { "tools/call": worksSlowly } }),
    run: async ({ connect, url, attempt }) => {
      const client = await connect(url);
      return attempt(client.callTool("echo", { text: "hello" }, { timeoutMs: 2500 }));
    },
    verdict: (outcome, server) => {
      const [call] = server.seen("tools/call");
      check(call?.params._meta?.progressToken !== undefined, "the call had no progress token");
      saysText(resolved(outcome), "hello");
      same(server.count("tools/call"), 1, "executions");
    },
  },
  ...inBothEras({
    name: "close",
    expect: "close() rejects pending calls, ends the session if there is one and leaves no request open.",
    script: neverAnswers,
    run: async ({ connect, url, server, attempt, until, sleep }) => {
      const client = await connect(url, { onToolsChanged: () => {} });
      const call = client.callTool("slow", {});
      call.catch(() => {});
      await until(() => server("count", "tools/call"));
      const closing = await attempt(client.close());
      const outcome = await attempt(call);
      await until(async () => !(await server("stillOpen")));
      await sleep(600); // long enough for a stray reconnect
      return { closing, outcome };
    },
    verdict: ({ closing, outcome }, server) => {
      resolved(closing);
      rejected(outcome);
      if (server.seen("tools/call")[0].session) same(server.count("DELETE"), 1, "DELETE requests");
      same(
        server.log.filter(({ open }) => open).map(({ kind }) => kind),
        [],
        "requests left open",
      );
    },
  }),
];
