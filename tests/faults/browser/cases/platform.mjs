// Limits that only a browser imposes.

import { textResult, tool } from "../../mock/features.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { check, hasTools, resolved, same, saysText } from "../check.mjs";
import { inBothEras } from "../eras.mjs";

// An outputSchema makes the client run its validator, which is where eval tends to hide.
const validating = {
  server: () =>
    legacy({
      tools: [
        tool("echo", {
          outputSchema: { type: "object", properties: { word: { type: "string", pattern: "^[a-z]+$" } } },
        }),
      ],
      on: {
        "tools/call": (x) =>
          x
            .startStream()
            .event(x.envelope({ ...textResult("hello"), structuredContent: { word: "hi" } }))
            .end(),
      },
    }),
  run: async ({ connect, url, cspViolations }) => {
    const client = await connect(url);
    const tools = await client.listTools();
    const result = await client.callTool("echo", {});
    await client.close();
    return { tools, result, cspViolations };
  },
  verdict: ({ tools, result, cspViolations }) => {
    hasTools(tools, ["echo"]);
    saysText(result, "hello");
    same(cspViolations, [], "CSP violations");
  },
};

export default [
  ...inBothEras({
    name: "eight-clients",
    expect:
      "Eight listening clients of one HTTP/1.1 origin can all call, despite the browser's six connections.",
    run: async ({ connect, url, attempt, sleep }) => {
      const clients = [];
      while (clients.length < 8) {
        const outcome = await attempt(connect(url, { onToolsChanged: () => {} }));
        if (outcome.state !== "resolved") return { outcome, connected: clients.length };
        clients.push(outcome.value);
      }
      await sleep(200); // lets the streams open
      const calls = Promise.all(clients.map((client) => client.callTool("echo", { text: "hello" })));
      return { outcome: await attempt(calls), connected: clients.length };
    },
    verdict: ({ outcome, connected }, server) => {
      check(
        outcome.state !== "pending",
        `stalled with ${connected} clients connected and ${server.openStreams()} streams open`,
      );
      for (const result of resolved(outcome)) saysText(result, "hello");
      check(server.count("GET") + server.count("subscriptions/listen"), "no stream was ever opened");
    },
  }),
  {
    name: "strict-csp",
    expect: "Works under a CSP that allows 'wasm-unsafe-eval' but not 'unsafe-eval'.",
    csp: (serverOrigin) =>
      `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' ${serverOrigin}`,
    ...validating,
  },
  {
    name: "web-worker",
    expect: "Works inside a module Web Worker.",
    worker: true,
    ...validating,
  },
];
