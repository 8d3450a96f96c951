// The examples of docs/frameworks.md with each framework's own OpenAI provider, on a scripted endpoint.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { ChatOpenAI, ChatOpenAICompletions } from "@langchain/openai";
import { Runner } from "@openai/agents-core";
import { OpenAIChatCompletionsModel } from "@openai/agents-openai";
import { generateText } from "ai";
import OpenAI from "openai";
import { listen } from "../support/listen.mjs";
import { frameworkExamples } from "./framework-examples.mjs";
import { fakeServer, hostOf, said, tool, turnOf } from "./support.mjs";

// To count the tokens of a stream, it would download a table.
ChatOpenAICompletions.prototype.getNumTokens = async () => 0;

const examples = await frameworkExamples("providers");
const PNG = "iVBORw0KGgo=";
const properties = { text: { type: "string" }, limit: { type: "integer" }, tags: { type: "array" } };
const RESULTS = {
  shot: () => ({
    content: [...said("The page").content, { type: "image", mimeType: "image/png", data: PNG }],
  }),
  log: ({ text }) => said(`${text.repeat(100_000)} needle ${text.repeat(100_000)}`),
  "write-file": () => said("written"),
  write_file: () => said("written too"),
};

async function workshop(t) {
  const tools = Object.keys(RESULTS).map((name) =>
    tool(name, { inputSchema: { type: "object", properties } }),
  );
  const server = fakeServer(tools, { "tools/call": (params) => RESULTS[params.name](params.arguments) });
  return { server, ...(await hostOf(t, { s: server })) };
}

/** Each step gives a turn's calls from the request. After the last, the model says "Done". */
async function chatCompletions(t, steps, reason = "tool_calls") {
  const requests = [];
  const { origin, stop } = await listen(async (request, response) => {
    const body = await json(request);
    const calls = steps[requests.push(body) - 1]?.(body);
    const message = calls ? turnOf("openai-chat", calls) : { role: "assistant", content: "Done" };
    for (const [index, call] of (message.tool_calls ?? []).entries()) {
      Object.assign(call, { index, id: `${call.id}_${requests.length}` });
    }
    const finish_reason = calls ? reason : "stop";
    const reply = (choice) =>
      JSON.stringify({ id: `r${requests.length}`, choices: [{ index: 0, ...choice }] });
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    if (!body.stream) return response.end(reply({ message, finish_reason }));
    const chunks = [reply({ delta: message }), reply({ delta: {}, finish_reason }), "[DONE]"];
    response.end(chunks.map((chunk) => `data: ${chunk}\n\n`).join(""));
  });
  t.after(stop);
  return { endpoint: { baseURL: origin, apiKey: "none" }, requests };
}

const langChain = (streaming) => async (host, configuration) => {
  const model = new ChatOpenAI({ model: "m", apiKey: "none", configuration, streaming, maxRetries: 0 });
  await (await examples.langChainAgent(host, model)).invoke({ messages: "Go" });
};
const agents = (stream) => async (host, endpoint) => {
  const agent = await examples.openAiAgent(host, new OpenAIChatCompletionsModel(new OpenAI(endpoint), "m"));
  await (await new Runner({ tracingDisabled: true }).run(agent, "Go", { stream })).completed;
};
const GO = [{ role: "user", content: "Go" }];

/** With whether the model sees a picture. */
const FRAMEWORKS = [
  ["the AI SDK", false, (host, endpoint) => examples.ask(host, createOpenAI(endpoint).chat("m"), "Go")],
  [
    "the AI SDK with files from the user",
    true,
    (host, endpoint) => examples.askOnChatCompletions(host, createOpenAI(endpoint).chat("m"), GO),
  ],
  ["LangChain", true, langChain(false)],
  ["LangChain, streaming", true, langChain(true)],
  ["the Agents SDK", false, agents(false)],
  ["the Agents SDK, streaming", false, agents(true)],
];

const toolMessages = ({ messages }) => messages.filter(({ role }) => role === "tool");
const textOf = ({ content }) =>
  typeof content === "string" ? content : content.map(({ text }) => text).join("");
const writers = ({ tools }) => tools.map((it) => it.function.name).filter((name) => name.includes("write"));

for (const [name, showsPictures, converse] of FRAMEWORKS) {
  test(`${name}: a picture is neither base64 text nor a part that the API refuses`, async (t) => {
    const { host } = await workshop(t);
    const { endpoint, requests } = await chatCompletions(t, [
      () => [["s__shot"], ["s__write_file"]],
      () => [["s__shot"]],
    ]);
    await converse(host, endpoint);
    const { messages } = requests[2];
    for (const message of toolMessages(requests[2])) {
      assert.ok(typeof message.content === "string" || message.content.every(({ type }) => type === "text"));
      assert.match(textOf(message), /The page|written too/);
      assert.ok(!textOf(message).includes(PNG));
    }
    const roles = "user assistant tool tool [user] assistant tool [user]";
    const expected = showsPictures ? roles.replace(/[[\]]/g, "") : roles.replaceAll(" [user]", "");
    assert.equal(messages.map(({ role }) => role).join(" "), expected);
    if (showsPictures) assert.equal(messages.at(-1).content[0].image_url.url, `data:image/png;base64,${PNG}`);
  });

  test(`${name}: arguments are mended, and names that differ by a hyphen stay apart`, async (t) => {
    const { host, server } = await workshop(t);
    const written = { text: null, limit: "3", tags: "" };
    const { endpoint } = await chatCompletions(t, [(body) => writers(body).map((name) => [name, written])]);
    await converse(host, endpoint);
    assert.deepEqual(server.calls.map(({ name }) => name).sort(), ["write-file", "write_file"]);
    for (const call of server.calls) assert.deepEqual(call.arguments, { limit: 3 });
  });

  test(`${name}: a call that was cut off does not run`, async (t) => {
    const { host, server } = await workshop(t);
    // A service may close the JSON itself, and a stream may end with no reason.
    for (const [written, reason] of [
      ['{"text":"half a fi', "length"],
      ['{"text":"half a fi"}', "length"],
      ['{"text":"half a fi"}', "content_filter"],
      ['{"text":"half a fi', null],
    ]) {
      const { endpoint, requests } = await chatCompletions(t, [() => [["s__write_file", written]]], reason);
      await converse(host, endpoint).catch((error) => assert.match(error.message, /cut off/));
      assert.ok(requests.length > 0);
      assert.deepEqual(server.calls, [], `${written} ${reason}`);
    }
  });

  test(`${name}: a turn keeps to its budget, and the model finds what was cut`, async (t) => {
    const { host } = await workshop(t);
    const { endpoint, requests } = await chatCompletions(t, [
      () => [..."abcdefgh"].map((text) => ["s__log", { text }]),
      (body) => [
        ["read_resource", { uri: /result:\w+/.exec(textOf(toolMessages(body)[2]))[0], find: "needle" }],
      ],
    ]);
    await converse(host, endpoint);
    assert.ok(toolMessages(requests[1]).map(textOf).join("").length <= 200_000);
    assert.match(textOf(toolMessages(requests[2]).at(-1)), /ccc needle ccc/);
  });
}

test("the AI SDK's stored messages keep their pictures, and can be sent to Chat Completions again", async (t) => {
  const { host } = await workshop(t);
  const { endpoint, requests } = await chatCompletions(t, [() => [["s__shot"]]]);
  const model = createOpenAI(endpoint).chat("m");
  const { responseMessages } = await generateText({ model, messages: GO, tools: await host.tools("ai-sdk") });
  await examples.askOnChatCompletions(host, model, [...GO, ...JSON.parse(JSON.stringify(responseMessages))]);
  assert.equal(textOf(toolMessages(requests[1])[0]), "The page\n[A file follows.]");
  assert.match(requests[1].messages.at(-1).content[0].image_url.url, /base64/);
});

test("the AI SDK runs no call unasked that came to need approval after it was looked at", async (t) => {
  const { host, server } = await workshop(t);
  await host.callTool({ server: "s", name: "write_file" }, { approve: () => "always" });
  const tools = await host.tools("ai-sdk", { onApprovalNeeded: assert.fail, approve: () => true });
  const { endpoint } = await chatCompletions(
    t,
    Array(2).fill(() => [["s__write_file"]]),
  );
  const options = { model: createOpenAI(endpoint).chat("m"), messages: GO };
  await generateText({ ...options, tools });
  assert.equal(server.calls.length, 2);

  const { needsApproval } = tools.s__write_file;
  tools.s__write_file.needsApproval = (...args) =>
    needsApproval(...args).finally(() => host.forgetApproval("s"));
  const { toolResults } = await generateText({ ...options, tools });
  assert.match(toolResults[0].output.content[0].text, /has not been asked/);
  assert.equal(server.calls.length, 2);
});
