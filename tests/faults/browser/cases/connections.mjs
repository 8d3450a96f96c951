// A browser's six connections to an origin, its redirects, and pages that are not secure contexts.
import { otherTools } from "../../mock/features.mjs";
import { httpSse } from "../../mock/http-sse.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { modern } from "../../mock/modern.mjs";
import { asking, FORM } from "../../mock/requests.mjs";
import { check, namesCause, resolved, same, saysText } from "../check.mjs";
import { inBothEras } from "../eras.mjs";

const ABANDONED = {
  abort: (x) => x.startStream().progress(1),
  timeout: () => {},
  result: (x) => x.startStream().event(x.envelope({ content: [] })),
};

async function redirecting(start) {
  const foreign = await start();
  const server = await start({ intercept: (x) => x.send(307, { location: foreign.url }) });
  const { stop } = server;
  return Object.assign(server, { foreign, stop: () => [stop(), foreign.stop()] });
}

/** With no session and no version header, the stream is an `EventSource`. */
async function hangingUp() {
  const server = await legacy({
    intercept(x) {
      if (x.kind === "initialize")
        return x.reply({
          protocolVersion: "2025-03-26",
          capabilities: {},
          serverInfo: { name: "a", version: "1" },
        });
      if (x.kind !== "GET") return x.id === undefined ? x.send(202) : server.serve(x);
      x.startStream();
      if (server.count("GET") === 1) x.write("retry: 1500\nid: primed\ndata:\n\n").end();
      else x.event({ method: "notifications/resources/updated", params: { uri: "mock://note" } });
    },
  });
  return server;
}

export default [
  {
    name: "event-source-resumes",
    expect: "An EventSource reopens when the server said to, from the last event.",
    server: hangingUp,
    run: async ({ connect, url, until }) => {
      let updates = 0;
      await connect(url, { onResourceUpdated: () => updates++ });
      return until(() => updates);
    },
    verdict(heard, server) {
      const [first, second, ...more] = server.seen("GET");
      same([heard, second.headers["last-event-id"], more.length], [true, "primed", 0], "the second stream");
      check(second.at - first.at >= 1400, "it did not wait for the retry");
    },
  },
  ...inBothEras({
    name: "calls-behind-six-connections",
    expect: "A call that waits for a connection keeps its timeout.",
    script: otherTools(() => {}),
    run: async ({ connect, url, server, until, attempt }) => {
      const client = await connect(url, { onToolsChanged() {} });
      await until(async () => (await server("openStreams")) === 1);
      const stop = new AbortController();
      const block = () => client.callTool("slow", {}, { signal: stop.signal }).catch(() => {});
      Array.from({ length: 5 }, block);
      await until(async () => (await server("count", "tools/call")) === 5);
      const queued = attempt(client.callTool("echo", { text: "hello" }, { timeoutMs: 3000 }));
      await new Promise((resolve) => setTimeout(resolve, 3500));
      stop.abort();
      return queued;
    },
    verdict: (outcome) => saysText(resolved(outcome), "hello"),
  }),
  ...inBothEras({
    name: "offline",
    expect:
      "A call that an offline browser did not send says so. A server that can still be reached is called.",
    run: async ({ connect, url }) => {
      let isCut = false;
      const unlessCut = (...args) =>
        isCut ? Promise.reject(new TypeError("Failed to fetch")) : fetch(...args);
      const client = await connect(url, { fetch: unlessCut });
      Object.defineProperty(navigator, "onLine", { value: false });
      const local = await client.callTool("echo", { text: "hello" });
      isCut = true;
      const { message, mayHaveRun } = await client.callTool("echo", {}).catch((error) => error);
      return { local, message, mayHaveRun };
    },
    verdict({ local, message, mayHaveRun }) {
      saysText(local, "hello");
      check(/offline.*not sent\.$/.test(message) && !mayHaveRun, message);
    },
  }),
  ...Object.entries(ABANDONED).flatMap(([given, handler]) =>
    inBothEras({
      name: `calls-abandoned-by-${given}`,
      expect: "Ten calls whose replies the server leaves open do not starve the next.",
      script: otherTools(handler),
      given,
      run: async ({ connect, url, attempt, given }) => {
        const client = await connect(url);
        for (let index = 0; index < 10; index++) {
          const controller = new AbortController();
          const timeoutMs = given === "timeout" ? 100 : undefined;
          await attempt(
            client.callTool(
              "slow",
              {},
              { signal: controller.signal, onProgress: () => controller.abort(), timeoutMs },
            ),
          );
        }
        return attempt(client.callTool("echo", { text: "hello" }));
      },
      verdict: (outcome) => saysText(resolved(outcome), "hello"),
    }),
  ),
  ...inBothEras({
    name: "twelve-calls-that-ask",
    expect: "Calls that wait for an answer leave a connection to send that answer on.",
    script: asking(FORM),
    run: async ({ connect, url, attempt }) => {
      const client = await connect(url, { onElicitation: () => ({ action: "decline" }) });
      return attempt(Promise.all(Array.from({ length: 12 }, () => client.callTool("ask", {}))));
    },
    verdict(outcome) {
      for (const result of resolved(outcome)) saysText(result, "answered");
    },
  }),
  ...inBothEras({
    name: "many-subscriptions",
    expect: "Twenty subscriptions share one stream.",
    run: async ({ connect, url, server, until }) => {
      const updates = new Set();
      const client = await connect(url, { onResourceUpdated: (uri) => updates.add(uri) });
      const uris = Array.from({ length: 20 }, (_, index) => `mock://${index}`);
      await Promise.all(uris.map((uri) => client.subscribeResource(uri)));
      await until(async () => (await server("openStreams")) === 1);
      for (const uri of uris) await until(() => server("announceResource", uri));
      await until(() => updates.size === 20);
      return updates.size;
    },
    verdict: (count, server) => same([count, server.openStreams()], [20, 1], "updates and streams"),
  }),
  ...[undefined, 1].flatMap((maxStreamsPerOrigin) =>
    inBothEras({
      name: `max-streams-${maxStreamsPerOrigin ?? "default"}`,
      expect: "A client past maxStreamsPerOrigin says so, and gets the stream that another gives up.",
      given: { limits: { maxStreamsPerOrigin }, seats: maxStreamsPerOrigin ?? 3 },
      run: async ({ connect, url, server, until, given: { limits, seats } }) => {
        const [clients, warnings] = [[], []];
        let changes = 0;
        while (clients.length < seats) clients.push(await connect(url, { limits, onToolsChanged() {} }));
        await until(async () => (await server("openStreams")) === seats);
        const last = await connect(url, { limits, onToolsChanged: () => changes++ });
        last.on("warning", ({ message }) => warnings.push(message));
        await until(() => warnings.length);
        const extra = (await server("openStreams")) - seats;
        await clients[0].close();
        return { extra, warnings, heard: await until(() => server("announceTools").then(() => changes)) };
      },
      verdict({ extra, warnings, heard }) {
        check(/stream/.test(warnings[0]), `warnings: ${warnings}`);
        same({ extra, heard }, { extra: 0, heard: true }, "streams");
      },
    }),
  ),
  ...inBothEras({
    name: "callbacks-that-call",
    expect: "Calls that wait for an answer do not starve the calls that their callback makes.",
    script: asking(FORM),
    run: async ({ connect, url, attempt }) => {
      const onElicitation = () => client.readResource("mock://note").then(() => ({ action: "decline" }));
      const client = await connect(url, { onElicitation });
      return attempt(Promise.all(Array.from({ length: 8 }, () => client.callTool("ask", {}))));
    },
    verdict(outcome) {
      for (const result of resolved(outcome)) saysText(result, "answered");
    },
  }),
  {
    name: "eight-clients-that-ask-legacy",
    expect: "Eight clients with a callback can each be asked during a call.",
    server: () => legacy(asking(FORM)),
    run: async ({ connect, url, attempt }) => {
      const open = () => connect(url, { onElicitation: () => ({ action: "decline" }) });
      return attempt(Promise.all(Array.from({ length: 8 }, async () => (await open()).callTool("ask", {}))));
    },
    verdict(outcome) {
      for (const result of resolved(outcome)) saysText(result, "answered");
    },
  },
  ...inBothEras({
    name: "eight-workers",
    expect: "Clients that share no memory, as in tabs, still share out the streams.",
    run: async ({ connect, url, attempt }) => {
      const source = `import { connect } from "${new URL("subject.js", location)}";
        await (await connect("${url}", { onToolsChanged() {} })).listTools();
        postMessage("listening");`;
      const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
      const start = () =>
        new Promise((onmessage) => Object.assign(new Worker(script, { type: "module" }), { onmessage }));
      const workers = Promise.all(Array.from({ length: 8 }, start));
      return attempt(workers.then(async () => (await connect(url)).callTool("echo", { text: "hello" })));
    },
    verdict(outcome, server) {
      saysText(resolved(outcome), "hello");
      check(server.openStreams() <= 3, `${server.openStreams()} streams`);
    },
  }),
  {
    name: "eight-clients-http-sse",
    expect: "Clients that cannot do without a stream are refused before they starve the others.",
    server: () => httpSse(),
    run: async ({ connect, url, attempt }) => {
      const outcomes = [];
      while (outcomes.length < 8 && outcomes.at(-1)?.state !== "pending")
        outcomes.push(await attempt(connect(url)));
      const calls = outcomes.flatMap(({ value }) => value?.callTool("echo", {}) ?? []);
      return { outcomes, calls: await attempt(Promise.all(calls)) };
    },
    verdict({ outcomes, calls }) {
      check(resolved(calls).length >= 3, "fewer than three clients connected");
      for (const outcome of outcomes.filter(({ state }) => state !== "resolved"))
        namesCause(outcome, /maxStreamsPerOrigin/);
    },
  },
  ...Object.entries({ legacy, modern, httpSse }).flatMap(([wire, start]) => [
    {
      name: `redirect-keeps-key-${wire}`,
      expect: "A custom header never follows a redirect to another origin.",
      server: () => redirecting(start),
      run: ({ connect, url, attempt }) => attempt(connect(url, { headers: { "X-Api-Key": "secret" } })),
      verdict(outcome, { foreign }) {
        namesCause(outcome, /redirect/i);
        check(
          !foreign.log.some(({ headers }) => /x-api-key/i.test(JSON.stringify(headers))),
          "the header followed",
        );
      },
    },
    ...[301, 302].map((status) => ({
      name: `redirect-${status}-keeps-post-${wire}`,
      expect: "A server that has moved is reached, although the browser makes a GET of the first POST.",
      server: () =>
        start({
          intercept: (x, proceed) => (x.path === "/mcp" ? x.send(status, { location: "/v2" }) : proceed(x)),
        }),
      run: async ({ connect, url }) => (await connect(url)).callTool("echo", { text: "moved" }),
      verdict: (result) => saysText(result, "moved"),
    })),
    {
      name: `insecure-page-${wire}`,
      expect: "Works without crypto.subtle, crypto.randomUUID and Web Locks.",
      insecure: true,
      server: () => start(),
      run: async ({ connect, url, server, until }) => {
        let changes = 0;
        const client = await connect(url, { onToolsChanged: () => changes++ });
        const heard = await until(() => server("announceTools").then(() => changes));
        const present = [crypto.subtle, crypto.randomUUID, navigator.locks].filter(Boolean).length;
        return { present, heard, result: await client.callTool("echo", { text: "hello" }) };
      },
      verdict({ result, ...rest }) {
        same(rest, { present: 0, heard: true }, "the page");
        saysText(result, "hello");
      },
    },
  ]),
  ...inBothEras({
    name: "eight-clients-insecure-page",
    expect: "Without Web Locks, eight listening clients can still all call.",
    insecure: true,
    run: async ({ connect, url, attempt }) => {
      const clients = [];
      while (clients.length < 8) clients.push(await connect(url, { onToolsChanged() {} }));
      return attempt(Promise.all(clients.map((client) => client.listTools())));
    },
    verdict: (outcome) => same(resolved(outcome).length, 8, "lists"),
  }),
  {
    name: "csp-blocks-wasm",
    expect: "A CSP without 'wasm-unsafe-eval' gives an error that says so.",
    csp: (origin) => `default-src 'self'; connect-src 'self' ${origin}`,
    server: () => modern(),
    run: ({ connect, url, attempt }) => attempt(connect(url)),
    verdict: (outcome) => namesCause(outcome, /wasm-unsafe-eval/),
  },
];
