// Answers that resemble a refusal, but may come from a tool that ran.
import assert from "node:assert/strict";
import { CAPABILITIES, otherTools, SERVER_INFO, textResult, tool } from "./mock/features.mjs";
import { call, only, STREAMABLE, scenario, sends, theme, WITH_SESSIONS } from "./scenario.mjs";

function sentOnce(name, wires, script, options) {
  scenario(name, wires, script, async ({ open, server }) => {
    await call(await open(options), "pay").catch(() => {});
    assert.equal(sends(server, "pay"), 1);
  });
}

const greets = (capabilities) => (x) =>
  x.reply({ protocolVersion: "2025-11-25", capabilities, serverInfo: SERVER_INFO });
const expired = (x) => x.fail(-32000, "Checkout session expired", 400);

theme("the result of a tool that ran is not lost", () => {
  const FAILURES = {
    silence: () => {},
    "a 500": (x) => x.send(500),
    "a long rest": (x) => x.send(429, { "retry-after": "50" }),
  };
  for (const [name, failure] of Object.entries(FAILURES)) {
    const on = {
      "tools/list": failure,
      "tools/call": (x) => x.reply({ content: [], structuredContent: { paid: true } }),
    };
    scenario(`when looking up its schema meets ${name}`, STREAMABLE, { on }, async ({ open, warnings }) => {
      const { structuredContent } = await call(
        await open(),
        "pay",
        name === "silence" ? { timeout: 3000 } : {},
      );
      assert.deepEqual([structuredContent, warnings.length], [{ paid: true }, 1]);
    });
  }
});

theme("a tool call is sent once, though", () => {
  sentOnce("a modern server's 400 mentions a session", ["modern"], otherTools(expired));

  const sessionless = (answer, capabilities = CAPABILITIES) => ({
    intercept(x, proceed) {
      if (x.kind === "initialize") return greets(capabilities)(x);
      if (x.kind === "tools/list") return x.reply({ tools: [tool("pay")] });
      if (x.kind === "tools/call") return answer(x);
      return x.id === undefined ? x.send(202) : proceed(x);
    },
  });
  sentOnce("a server that gave no session mentions one", ["legacy"], sessionless(expired));
  sentOnce(
    "a server that gave no session says 404",
    ["legacy"],
    sessionless((x) => x.send(404)),
  );

  const failedTask = (x) => x.reply({ ...textResult("The task failed"), isError: true });
  sentOnce(
    "its failure mentions a task",
    ["legacy"],
    sessionless(failedTask, { tools: {}, tasks: { requests: { tools: { call: {} } } } }),
  );

  // Before 2026-07-28 these codes were any server's to use.
  for (const code of [-32020, -32021, -32022]) {
    sentOnce(
      `an old server fails it with ${code}`,
      WITH_SESSIONS,
      otherTools((x) => x.fail(code, "Card declined")),
    );
  }

  const afterProgress = (x) =>
    x
      .startStream()
      .progress(1)
      .event({ id: x.id, error: { code: -32022, message: "Upstream said so" } })
      .end();
  sentOnce("a version error follows its progress", ["modern"], otherTools(afterProgress));

  sentOnce(
    "a 404 carries the tool's own error",
    STREAMABLE,
    otherTools((x) => x.fail(-32602, "No such order", 404)),
  );

  for (const status of [302, 303]) {
    const intercept = only("tools/call", (x) => x.send(status, { location: "/mcp?receipt" }));
    sentOnce(`it is answered ${status}`, STREAMABLE, { intercept }, { headers: { "X-Api-Key": "key" } });
  }

  const outputSchema = { type: "object", required: ["total"] };
  sentOnce("its result breaks the schema", STREAMABLE, {
    tools: [tool("pay", { outputSchema })],
    ...otherTools((x) => x.reply({ content: [], structuredContent: {} })),
  });
});
