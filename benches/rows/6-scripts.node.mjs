// What a script saves: the characters of all requests to a model for one task. The model takes the shortest way.
import { expect } from "../workloads.mjs";

async function charactersSent(withScripts) {
  const { createHost } = await import("mcp-wasm-client/host");
  const { offerCode } = await import("mcp-wasm-client/code");
  const { ERRORS, SCRIPT, serveTriage } = await import("../../tests/code/triage.mjs");
  const { turnOf } = await import("../../tests/host/support.mjs");
  const { servers, filed, stop } = await serveTriage();
  const host = await createHost({ servers, approve: () => true });
  if (withScripts) await offerCode(host);

  const turns = withScripts
    ? [[["code__types", { query: "logs__read tickets__file" }]], [["code__run", { code: SCRIPT }]]]
    : [
        ...[0, 1000, 2000, 3000, 4000].map((from) => [["logs__read", { from }]]),
        ERRORS.map((title) => ["tickets__file", { title }]),
      ];
  const request = {
    tools: await host.tools("anthropic"),
    messages: [{ role: "user", content: "File a ticket for each error in the log." }],
  };
  let sent = JSON.stringify(request).length;
  for (const calls of turns) {
    const turn = turnOf("anthropic", calls);
    // A model that was given only part of a page would miss errors.
    request.messages.push(
      turn,
      ...(await host.runToolCalls("anthropic", turn, { maxResultLength: Infinity })),
    );
    sent += JSON.stringify(request).length;
  }
  await host.close();
  stop();
  expect(`${filed.toSorted()}`, `${ERRORS.toSorted()}`);
  return sent;
}

export const rows = [
  {
    id: "script-characters",
    section: "model",
    title: "Characters sent to a model that reads 5,000 rows and files five tickets with a script",
    baseline: "direct calls",
    measure: { unit: "count", open: (_, __, name) => ({ sample: () => charactersSent(name === "ours") }) },
    target: [0.01, "floor"],
  },
];
