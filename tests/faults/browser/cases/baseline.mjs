// No faults. A failure here means a missing feature or a broken adapter.
import { setTimeout as sleep } from "node:timers/promises";
import { echoResult, textResult } from "../../mock/features.mjs";
import { SAMPLING } from "../../mock/requests.mjs";
import { check, hasTools, same, saysText } from "../check.mjs";
import { inBothEras } from "../eras.mjs";

export default [
  ...inBothEras({
    name: "plain",
    expect: "Lists tools, calls one, reads a resource and closes.",
    run: async ({ connect, url }) => {
      const client = await connect(url);
      const tools = await client.listTools();
      const result = await client.callTool("echo", { text: "hello" });
      const resource = await client.readResource("mock://note");
      await client.close();
      return { tools, result, resource };
    },
    verdict: ({ tools, result, resource }) => {
      hasTools(tools, ["echo"]);
      saysText(result, "hello");
      same(resource.contents[0].text, "resource body", "resource");
    },
  }),
  ...inBothEras({
    name: "progress",
    expect: "Progress notifications reach onProgress in order.",
    script: {
      on: {
        "tools/call": async (x) => {
          x.startStream().progress(1).progress(2);
          await sleep(200);
          x.event(x.envelope(echoResult(x))).end();
        },
      },
    },
    run: async ({ connect, url }) => {
      const steps = [];
      const client = await connect(url);
      await client.callTool("echo", {}, { onProgress: ({ progress }) => steps.push(progress) });
      return steps;
    },
    verdict: (steps) => same(steps, [1, 2], "progress"),
  }),
  ...inBothEras({
    name: "resource-update",
    expect: "An update to a subscribed resource reaches onResourceUpdated.",
    run: async ({ connect, url, server, until }) => {
      const updates = [];
      const client = await connect(url, { onResourceUpdated: (uri) => updates.push(uri) });
      await client.subscribeResource("mock://note");
      await until(() => server("announceResource", "mock://note"));
      await until(() => updates.length);
      return updates;
    },
    verdict: (updates) => check(updates.includes("mock://note"), `updates heard: ${JSON.stringify(updates)}`),
  }),
  ...inBothEras({
    name: "sampling",
    expect: "A sampling request reaches onSampling and the host's answer reaches the server.",
    script: {
      on: {
        "tools/call": (x, server) =>
          server.ask(x, SAMPLING, (answer) => textResult(answer?.content?.text ?? "no answer")),
      },
    },
    run: async ({ connect, url }) => {
      const onSampling = async () => ({
        role: "assistant",
        model: "test",
        content: { type: "text", text: "teal" },
      });
      return (await connect(url, { onSampling })).callTool("echo", {});
    },
    verdict: (result) => saysText(result, "teal"),
  }),
];
