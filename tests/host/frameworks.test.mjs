// The examples of docs/frameworks.md, run with the real frameworks on scripted models.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadMcpTools } from "@langchain/mcp-adapters";
import { Runner } from "@openai/agents-core";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents-core/testing";
import { MockLanguageModelV4, simulateReadableStream } from "ai/test";
import { FakeToolCallingModel } from "langchain";
import { connect } from "mcp-wasm-client";
import { serveHttp } from "../servers/http.mjs";
import { frameworkExamples } from "./framework-examples.mjs";
import { deferred, fakeServer, hostOf, said, tool } from "./support.mjs";

const examples = await frameworkExamples("scripted");

const PNG = "iVBORw0KGgo=";
const open = { type: "object", properties: { filter: { type: "object" }, $top: { type: "integer" } } };
const RESULTS = {
  shot: { content: [{ type: "image", mimeType: "image/png", data: PNG }], structuredContent: { overdue: 5 } },
  broken: { ...said("disk full"), isError: true },
};
const CALLS = [
  ["s__shot", { filter: { city: "Oslo" } }],
  ["s__broken", {}],
  ["s__erase", {}],
];

/** `slow` never answers, and `erase` is denied. */
async function shop(t, options) {
  const started = deferred();
  const answer = ({ name }) =>
    name === "slow" ? new Promise(started.resolve) : (RESULTS[name] ?? said("done"));
  const tools = ["shot", "broken", "erase", "slow"].map((name) => tool(name, { inputSchema: open }));
  const server = fakeServer(tools, { "tools/call": answer });
  const approve = (call) => call.tool.name !== "erase";
  return { server, started: started.promise, ...(await hostOf(t, { s: server }, { approve, ...options })) };
}

/** Each step is a list of calls, or some text. */
function aiSdkModel(steps, reason = "tool-calls") {
  const usage = { inputTokens: {}, outputTokens: {} };
  const results = steps.map((step) => ({
    usage,
    warnings: [],
    finishReason: { unified: Array.isArray(step) ? reason : "stop" },
    content: Array.isArray(step)
      ? step.map(([toolName, input], index) => ({
          type: "tool-call",
          toolCallId: `c${index}`,
          toolName,
          input: JSON.stringify(input),
        }))
      : [{ type: "text", text: step }],
  }));
  const streams = results.map(({ content, finishReason }) => {
    const chunks = [
      ...content.filter(({ type }) => type === "tool-call"),
      { type: "finish", finishReason, usage },
    ];
    return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
  });
  return new MockLanguageModelV4({ doGenerate: results, doStream: streams });
}

/** Each runs one turn of calls, and gives what the model was then told of each. */
const FRAMEWORKS = {
  async "the AI SDK"(host, calls, signal) {
    const model = aiSdkModel([calls, "Done"]);
    assert.equal(await examples.ask(host, model, "Go", signal), "Done");
    return model.doGenerateCalls[1].prompt.at(-1).content.map(({ output }) => output);
  },
  async "LangChain.js"(host, calls, signal) {
    const toolCalls = [calls.map(([name, args], index) => ({ id: `c${index}`, name, args })), []];
    const agent = await examples.langChainAgent(host, new FakeToolCallingModel({ toolCalls }));
    const { messages } = await agent.invoke({ messages: "Go" }, { signal });
    return messages.filter(({ type }) => type === "tool").map(({ contentBlocks }) => contentBlocks);
  },
  async "the OpenAI Agents SDK"(host, calls, signal) {
    const turn = calls.map(([name, args], index) => functionCall(name, args, { callId: `c${index}` }));
    const model = new ScriptedModel([turn, [assistantMessage("Done")]]);
    const agent = await examples.openAiAgent(host, model);
    await new Runner({ tracingDisabled: true }).run(agent, "Go", { signal });
    return model.calls[1].request.input
      .filter(({ type }) => type === "function_call_result")
      .map(({ output }) => output);
  },
};

const IMAGES = {
  "the AI SDK": { type: "file", mediaType: "image/png", data: { type: "data", data: PNG } },
  "LangChain.js": { type: "image", data: PNG, mimeType: "image/png" },
  "the OpenAI Agents SDK": { type: "input_image", image: `data:image/png;base64,${PNG}` },
};

for (const [name, converse] of Object.entries(FRAMEWORKS)) {
  test(`${name}: images, errors, refusals and call ids are carried through`, async (t) => {
    const { host, server, audit } = await shop(t);
    const [shot, broken, erase] = (await converse(host, CALLS)).map((told) => JSON.stringify(told));
    const parsed = JSON.parse(shot);
    assert.deepEqual((parsed.value ?? parsed)[0], IMAGES[name]);
    assert.match(shot, /overdue/);
    assert.match(broken, /Error:.*disk full/);
    assert.match(erase, /Error:.*denied/);
    assert.deepEqual(server.calls.find((call) => call.name === "shot").arguments, CALLS[0][1]);
    assert.deepEqual(audit.map(({ id, origin, outcome }) => `${id} ${origin} ${outcome}`).sort(), [
      "c0 model ok",
      "c1 model tool-error",
      "c2 model denied",
    ]);
  });

  test(`${name}: an abort cancels the call`, async (t) => {
    const { host, started } = await shop(t);
    const controller = new AbortController();
    const audited = new Promise((resolve) => host.on("audit", resolve));
    started.then(() => controller.abort());
    await assert.rejects(converse(host, [["s__slow", {}]], controller.signal));
    assert.equal((await audited).outcome, "cancelled");
  });
}

test("the AI SDK's model sees open schemas and errors as errors, and its cut-off calls do not run", async (t) => {
  const { host, server } = await shop(t);
  const model = aiSdkModel([[CALLS[1]], "Done"]);
  await examples.ask(host, model, "Go");
  const [{ tools }, { prompt }] = model.doGenerateCalls;
  assert.equal(tools[0].inputSchema.properties.filter.additionalProperties, true);
  assert.equal(prompt.at(-1).content[0].output.type, "error-text");
  await examples.ask(host, aiSdkModel([[CALLS[0]], "Done"], "length"), "Go");
  assert.deepEqual(
    server.calls.map(({ name }) => name),
    ["broken"],
  );
});

test("functions take stand-in keys, search, and the options of a call", async (t) => {
  const { host, server } = await shop(t);
  const cards = [];
  const [shot] = await host.tools("functions", { onCall: ({ status }) => cards.push(status) });
  const top = Object.keys(shot.parameters.properties)[1];
  assert.deepEqual(await shot.execute({ [top]: "3" }), RESULTS.shot);
  assert.deepEqual([server.calls[0].arguments, cards.at(-1)], [{ $top: 3 }, "done"]);
  assert.equal((await shot.execute({ filter: 1 })).isError, true);

  const [find, call] = await host.tools("functions", { search: true });
  assert.match((await find.execute({ query: "shot" })).content[0].text, /s__shot/);
  assert.deepEqual(await call.execute({ name: "s__broken", arguments: {} }), RESULTS.broken);
  assert.deepEqual(Object.keys(await host.tools("ai-sdk", { search: true })), [
    find.name,
    call.name,
    "read_resource",
  ]);
});

for (const [revision, era] of [
  ["2025-11-25", "legacy"],
  ["2026-07-28", "modern"],
]) {
  test(`LangChain's loadMcpTools() takes a client on ${revision}, whose callbacks answer the server`, async (t) => {
    const server = await serveHttp({ revision });
    t.after(server.stop);
    const onElicitForm = () => ({ action: "accept", content: { name: "Ada" } });
    const client = await connect(server.url, { onElicitForm });
    t.after(() => client.close());
    assert.equal(client.getProtocolEra(), era);
    const tools = await loadMcpTools("s", client);
    const invoke = (name, args) => tools.find((tool) => tool.name === name).invoke(args);
    assert.match(JSON.stringify(await invoke("echo", { word: "hello" })), /hello/);
    const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
    const form = { method: "elicitation/create", params: { message: "Who?", requestedSchema } };
    assert.match(JSON.stringify(await invoke("ask", { rounds: [[form]] })), /Ada/);
  });
}

test("the AI SDK's approval spans two requests, and a yes covers only what was asked", async (t) => {
  /** One request, to a host of its own. Gives the messages that the page then has. */
  async function request(server, messages, questions, steps) {
    const { host } = await hostOf(t, { s: server }, { approve: assert.fail });
    const result = await examples.chat(host, aiSdkModel(steps), messages, questions);
    return [...messages, ...(await result.responseMessages)];
  }
  async function asked(approved = true) {
    const [server, questions] = [fakeServer([tool("erase")]), new Set()];
    const first = await request(server, [{ role: "user", content: "Go" }], questions, [
      [["s__erase", { id: 1 }]],
    ]);
    const { approvalId } = first.at(-1).content.find(({ type }) => type === "tool-approval-request");
    assert.deepEqual(server.calls, []);
    const messages = [
      ...first,
      { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] },
    ];
    return { server, messages, answer: () => request(server, messages, questions, ["Done"]) };
  }

  const agreed = await asked();
  await agreed.answer();
  await agreed.answer();
  assert.deepEqual(agreed.server.calls, [{ name: "erase", arguments: { id: 1 } }]);

  const [refused, changed, edited] = [await asked(false), await asked(), await asked()];
  changed.server.tools = [tool("erase", { description: "Now erases everything." })];
  edited.messages[1].content.find(({ type }) => type === "tool-call").input = { id: 2 };
  for (const { server, answer } of [refused, changed, edited]) {
    await answer();
    assert.deepEqual(server.calls, []);
  }
});
