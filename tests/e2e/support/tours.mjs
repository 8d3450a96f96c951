// Tours of servers that others wrote, for Node and for a page. Each returns the revision that it spoke.
import { assert } from "chai";
import { connect, expandUriTemplate } from "mcp-wasm-client";
import { collect, SAMPLE, textOf, until } from "./helpers.mjs";

async function tour(target, options, visit) {
  const client = await connect(target, {
    onSampling: () => SAMPLE,
    roots: [{ uri: "file:///work" }],
    ...options,
  });
  const warnings = collect(client, "warning");
  try {
    await visit(client, async (name, values, options) =>
      textOf(await client.callTool({ name, arguments: values }, options)),
    );
    assert.deepEqual(warnings.map(String), []);
    return client.protocolVersion;
  } finally {
    await client.close();
  }
}

/** `research` adds the tool that needs a task, which takes four seconds. */
export function tourEverything(target, { research, ...options } = {}) {
  const urls = [];
  const callbacks = {
    onElicitForm: ({ requestedSchema }) => ({
      action: "accept",
      content: requestedSchema.properties.interpretation
        ? { interpretation: "snake" }
        : { name: "Ada", email: "ada@example.com" },
    }),
    onElicitUrl: ({ host }) => urls.push(host) && { action: "accept" },
  };
  return tour(target, { ...callbacks, ...options }, async (client, use) => {
    assert.equal(await use("get-sum", { a: 2, b: 3 }), "The sum of 2 and 3 is 5.");
    const weather = await client.callTool({
      name: "get-structured-content",
      arguments: { location: "Chicago" },
    });
    assert.isNumber(weather.structuredContent.temperature);
    assert.include(
      (await client.callTool({ name: "get-tiny-image" })).content.map(({ type }) => type),
      "image",
    );
    const steps = [];
    await use(
      "trigger-long-running-operation",
      { duration: 0.1, steps: 2 },
      { onProgress: ({ progress }) => steps.push(progress) },
    );
    assert.deepEqual(steps, [1, 2]);

    assert.include(await use("trigger-sampling-request", { prompt: "Capital?" }), "Paris");
    assert.match(await use("trigger-elicitation-request"), /Name: Ada.*Favorite Integer: 42/s);
    assert.include(await use("trigger-url-elicitation", { url: "https://pay.test/" }), "User completed");
    assert.include(await use("get-roots-list"), "file:///work");
    await client.setRoots([{ uri: "file:///other" }]);
    await until(async () => (await use("get-roots-list")).includes("file:///other"));

    const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
    const uri = await expandUriTemplate(uriTemplate, { resourceId: 7 });
    assert.include((await client.readResource({ uri })).contents[0].text, "Resource 7");
    const updates = collect(client, "resourceUpdated");
    await client.subscribeResource({ uri });
    await use("toggle-subscriber-updates");
    assert.equal((await until(() => updates[0])).uri, uri);
    await use("toggle-subscriber-updates");
    await client.unsubscribeResource({ uri });
    const { messages } = await client.getPrompt({ name: "args-prompt", arguments: { city: "Oslo" } });
    assert.include(messages[0].content.text, "Oslo");
    const ref = { type: "ref/prompt", name: "completable-prompt" };
    const { completion } = await client.complete({ ref, argument: { name: "department", value: "E" } });
    assert.deepEqual(completion.values, ["Engineering"]);
    if (!research) return assert.deepEqual(urls, ["pay.test"]);

    const statuses = [];
    const onProgress = ({ task }) => statuses.push(task.status);
    const [report, afterError] = await Promise.all([
      use("simulate-research-query", { topic: "python", ambiguous: true }, { onProgress }),
      use("trigger-url-elicitation", { url: "https://sign.test/", errorPath: true }),
    ]);
    assert.include(report, "Research Report: python (snake)");
    assert.includeMembers(statuses, ["working", "input_required"]);
    assert.include(afterError, "User completed");
    assert.deepEqual(urls, ["pay.test", "modelcontextprotocol.io", "sign.test"]);
  });
}

/** `replies: "json"` leaves out what that mode of the Python SDK cannot carry. */
export function tourPython(target, { replies, ...options } = {}) {
  const onElicitForm = () => ({ action: "accept", content: { name: "Ada" } });
  return tour(target, { onElicitForm, ...options }, async (client, use) => {
    const modern = client.protocolVersion === "2026-07-28";
    assert.equal(client.serverInfo.name, "python");
    assert.equal(await use("route", { region: "Zürich" }), "Zürich");
    assert.deepEqual((await client.callTool({ name: "add", arguments: { a: 2, b: 3 } })).structuredContent, {
      result: 5,
    });
    assert.deepEqual((await client.callTool({ name: "week" })).structuredContent.days, [
      { degrees: 21.5, note: null },
      { degrees: -3, note: "Schnee ❄" },
    ]);
    assert.isTrue((await client.callTool({ name: "add", arguments: { a: "two" } })).isError);
    assert.equal((await client.readResource({ uri: "greeting://Ada" })).contents[0].text, "Hello, Ada!");
    const { messages } = await client.getPrompt({ name: "review", arguments: { language: "Rust" } });
    assert.equal(messages[0].content.text, "Review this Rust.");
    const ref = { type: "ref/prompt", name: "review" };
    assert.deepEqual(
      (await client.complete({ ref, argument: { name: "language", value: "r" } })).completion.values,
      ["rust"],
    );
    await client.ping();
    if (modern || replies !== "json") assert.equal(await use("book"), "Ada, 2, Paris, file:///work");
    if (replies !== "json") {
      const steps = [];
      await use("count", { total: 3 }, { onProgress: ({ progress }) => steps.push(progress) });
      assert.deepEqual(steps, [1, 2, 3]);
    }
    if (modern) {
      const updates = collect(client, "resourceUpdated");
      await client.subscribeResource({ uri: "greeting://Ada" });
      await use("touch", { uri: "greeting://Ada" });
      assert.equal((await until(() => updates[0])).uri, "greeting://Ada");
    }
  });
}
