// Restarts, and streams that break or never open.
import { setTimeout as sleep } from "node:timers/promises";
import { echoResult } from "../../mock/features.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { modern } from "../../mock/modern.mjs";
import { check, rejected, resolved, same, saysText, settled } from "../check.mjs";
import { inBothEras } from "../eras.mjs";

// Chromium discards bytes that the page has not read yet when a connection dies.
const READ_MS = 400;

async function cutMidEvent(x) {
  x.startStream().write(`data: ${JSON.stringify(x.envelope(echoResult(x))).slice(0, 30)}`);
  await sleep(READ_MS);
  x.cut();
}

const callWithLongTimeout = async ({ connect, url, attempt }) => {
  const client = await connect(url);
  return attempt(client.callTool("echo", { text: "hello" }, { timeoutMs: 600_000 }));
};

const callAcrossRestart = async ({ connect, url, server, attempt }) => {
  const client = await connect(url);
  await client.callTool("echo", { text: "before" });
  await server("restart");
  return attempt(client.callTool("echo", { text: "after" }));
};

// Event N of the resumable reply has the id eN: e1 and e2 go out before the cut, e3 and the result after it.
const resumable = {
  "tools/call": async (x, server) => {
    x.startStream()
      .write("id: e0\nretry: 100\ndata:\n\n")
      .progress(1, "e1")
      .progress(2, "e2")
      .write('id: e3\ndata: {"jsonr');
    await server.progressHeard;
    x.cut();
  },
  GET: async (x, server) => {
    const last = x.headers["last-event-id"];
    if (!last) return server.serve(x);
    const [call] = server.seen("tools/call");
    x.progressToken = call.params._meta?.progressToken;
    x.startStream();
    for (let step = Number(last.slice(1)) + 1; step <= 3; step++) x.progress(step, `e${step}`);
    await sleep(100);
    x.event(call.envelope(echoResult(call)), "e4").end();
  },
};

export default [
  {
    name: "restart-next-call",
    expect: "After a restart (404 for the old session) the next call succeeds on a new session.",
    server: () => legacy(),
    run: callAcrossRestart,
    verdict: (outcome) => saysText(resolved(outcome), "after"),
  },
  {
    name: "restart-answered-400",
    expect:
      "Also starts a new session when the old one gets 400 and a -32000 error that mentions the session.",
    server: () =>
      legacy({ onStaleSession: (x) => x.fail(-32000, "Bad Request: unknown or expired session ID", 400) }),
    run: callAcrossRestart,
    verdict: (outcome) => saysText(resolved(outcome), "after"),
  },
  {
    name: "cut-no-ids-legacy",
    expect: "A reply cut mid-event with no ids fails at once, and the tool is not run twice.",
    server: () => legacy({ on: { "tools/call": cutMidEvent } }),
    run: callWithLongTimeout,
    verdict: (outcome, server) => {
      same(server.count("tools/call"), 1, "executions");
      rejected(outcome);
    },
  },
  {
    name: "cut-no-ids-modern",
    expect: "A reply cut mid-event fails at once, or is asked for again under a new id.",
    server: () =>
      modern({
        on: {
          "tools/call": (x, server) => (server.count("tools/call") > 1 ? server.serve(x) : cutMidEvent(x)),
        },
      }),
    run: callWithLongTimeout,
    verdict: (outcome, server) => {
      settled(outcome);
      if (outcome.state === "resolved") saysText(outcome.value, "hello");
      const ids = server.seen("tools/call").map(({ id }) => id);
      check(new Set(ids).size === ids.length, "a request id was used twice");
    },
  },
  ...inBothEras({
    name: "cut-before-headers",
    expect:
      "The client sends the call once. Chromium itself repeats a POST whose reused connection gave no byte.",
    script: { on: { "tools/call": (x) => x.cut() } },
    run: async ({ connect, url, attempt }) => {
      let sent = 0;
      const counting = (address, init) => {
        if (init.body?.includes("tools/call")) sent++;
        return fetch(address, init);
      };
      const outcome = await attempt((await connect(url, { fetch: counting })).callTool("pay", {}));
      return { outcome, sent };
    },
    verdict: ({ outcome, sent }) => {
      rejected(outcome);

      same(sent, 1, "requests");
    },
  }),
  {
    name: "cut-with-ids",
    expect: "A reply cut after events with ids resumes from the last whole event, with no gap or duplicate.",
    server: async () => {
      const { promise, resolve } = Promise.withResolvers();
      return Object.assign(await legacy({ on: resumable }), { progressHeard: promise, heard: resolve });
    },
    run: async ({ connect, url, server, attempt }) => {
      const steps = [];
      const client = await connect(url);
      const onProgress = ({ progress }) => steps.push(progress) === 2 && server("heard");
      return { outcome: await attempt(client.callTool("echo", { text: "hello" }, { onProgress })), steps };
    },
    verdict: ({ outcome, steps }, server) => {
      saysText(resolved(outcome), "hello");
      same(steps, [1, 2, 3], "progress");
      same(server.count("tools/call"), 1, "executions");
    },
  },
  ...inBothEras({
    name: "stream-dropped",
    expect: "A dropped notification stream is reopened and list changes arrive again.",
    run: async ({ connect, url, server, until, sleep }) => {
      let changes = 0;
      await connect(url, { onToolsChanged: () => changes++ });
      if (!(await until(() => server("announceTools")))) return "never opened a notification stream";
      if (!(await until(() => changes))) return "list changes do not arrive even before the drop";
      await server("dropStreams", "cut");
      if (!(await until(() => server("openStreams")))) return "never reopened the stream";
      await sleep(150); // a catch-up callback on reconnect must not be mistaken for the notification below
      changes = 0;
      await server("announceTools");
      return (await until(() => changes)) ? null : "the change did not arrive on the new stream";
    },
    verdict: (problem) => check(!problem, problem),
  }),
  ...[405, 400].map((status) => ({
    name: `get-${status}`,
    expect: `A GET answered ${status} leaves calls working and starts no storm of retries or sessions.`,
    server: () => legacy({ on: { GET: (x) => x.send(status) } }),
    run: async ({ connect, url, sleep }) => {
      const client = await connect(url, { onToolsChanged: () => {} });
      await sleep(600);
      return client.callTool("echo", { text: "hello" });
    },
    verdict: (result, server) => {
      saysText(result, "hello");
      check(server.count("GET") <= 6, `${server.count("GET")} GET requests`);
      check(server.count("initialize") <= 2, `${server.count("initialize")} sessions`);
    },
  })),
  {
    name: "get-closes-at-once",
    expect:
      "A GET stream that always ends at once is opened at most 8 times in 3 s, and the session is kept.",
    server: () => legacy({ on: { GET: (x) => x.startStream().end() } }),
    run: async ({ connect, url, sleep }) => {
      const client = await connect(url, { onToolsChanged: () => {} });
      await sleep(3000);
      return client.callTool("echo", { text: "hello" });
    },
    verdict: (result, server) => {
      saysText(result, "hello");
      same(server.count("initialize"), 1, "sessions");
      const gets = server.seen("GET");
      const early = gets.filter(({ at }) => at - gets[0].at <= 3000).length;
      check(early <= 8, `${early} GET requests in 3 s`);
      check(early, "no stream was ever opened");
    },
  },
];
