// What a server may ask of the app: sampling, elicitation and roots.
import { assert } from "chai";
import { McpError } from "mcp-wasm-client";
import { LAST_LEGACY, MODERN } from "../../servers/revisions.mjs";
import { call, formRequest, rejection, SAMPLE, samplingRequest, until } from "../support/helpers.mjs";
import { before, since } from "../support/needs.mjs";

const ROOTS = { method: "roots/list" };
const FORMS = since("2025-06-18");
const URLS = since(LAST_LEGACY);

const ask = async (client, request, options) =>
  (await call(client, "ask", { rounds: [[request]] }, options))[0];
const urlRequest = (url, revision) => ({
  method: "elicitation/create",
  params: { mode: "url", message: "Open this.", url, ...(revision !== MODERN && { elicitationId: "e1" }) },
});

export default {
  async "answers sampling, telling the callback who asks"({ client, answers }) {
    const asked = [];
    answers.onSampling = async (request, { server, signal }) => {
      asked.push([request.messages, request.maxTokens, server.name, signal.aborted]);
      return SAMPLE;
    };
    assert.deepEqual(await ask(client, samplingRequest()), SAMPLE);
    assert.deepEqual(asked, [[samplingRequest().params.messages, 10, "workshop", false]]);
  },

  ...since(LAST_LEGACY)({
    async "answers sampling with tools"({ client, answers }) {
      const tools = [{ name: "atlas", inputSchema: { type: "object" } }];
      answers.onSampling = (request) => ({
        ...SAMPLE,
        stopReason: "toolUse",
        content: [{ type: "tool_use", id: "u1", name: request.tools[0].name, input: request.toolChoice }],
      });
      const { content } = await ask(client, samplingRequest({ tools, toolChoice: { mode: "required" } }));
      assert.deepEqual(content, [{ type: "tool_use", id: "u1", name: "atlas", input: { mode: "required" } }]);
    },
  }),

  async "answers several rounds of several requests"({ client, answers }) {
    answers.onSampling = ({ maxTokens }) => ({ ...SAMPLE, model: `m${maxTokens}` });
    const sample = (maxTokens) => samplingRequest({ maxTokens });
    const got = await call(client, "ask", { rounds: [[sample(1), ROOTS, sample(2)], [sample(3)]] });
    assert.deepEqual(
      got.map(({ model, roots }) => model ?? roots.length),
      ["m1", 1, "m2", "m3"],
    );
  },

  async "lets the callbacks of many calls at once call the client"({ client, answers }) {
    const nested = () => call(client, "echo", { model: "nested" }, { timeout: 10_000 });
    answers.onSampling = async () => ({ ...SAMPLE, ...(await nested()) });
    // More than the six connections that a browser has.
    const asking = Array.from({ length: 8 }, async () => (await ask(client, samplingRequest())).model);
    assert.deepEqual(await Promise.all(asking), Array(8).fill("nested"));
  },

  async "fails the call when a callback refuses"({ client, answers }) {
    answers.onSampling = () => {
      throw new McpError("denied", "The user said no.");
    };
    const error = await rejection(ask(client, samplingRequest()));
    // In the older eras the server hears of the refusal, and it is the server that fails the call.
    assert.match(`${error.kind}: ${error.message}`, /^denied: The user said no|^rpc: .*refused/);
  },

  async "gives the roots, and new ones after setRoots()"({ open, revision }) {
    const client = await open({ roots: [] });
    assert.deepEqual((await ask(client, ROOTS)).roots, []);
    const roots = [{ uri: "file:///work/a%20b", name: "A b" }];
    await client.setRoots(roots);
    assert.deepEqual((await ask(client, ROOTS)).roots, roots);
    if (revision !== MODERN) await until(() => call(client, "root-changes"));
  },

  ...FORMS({
    async "applies a form's defaults to the answer"({ client, answers }) {
      answers.onElicitForm = () => ({
        action: "accept",
        content: Object.freeze({ name: "Ada", loud: false }),
      });
      const form = formRequest(
        {
          name: { type: "string" },
          loud: { type: "boolean", default: true },
          kind: { type: "boolean", default: true },
          email: { type: "string", format: "email" },
        },
        ["name", "kind"],
      );
      assert.deepEqual(await ask(client, form), {
        action: "accept",
        content: { name: "Ada", loud: false, kind: true },
      });
    },

    async "never sends an invalid answer"({ client, answers, heard }) {
      const messages = heard("message");
      const form = formRequest({ email: { type: "string", format: "email" }, age: { type: "integer" } }, [
        "age",
      ]);
      for (const content of [
        { email: "SECRET", age: 1 },
        { age: "SECRET" },
        { email: "SECRET@example.com" },
      ]) {
        answers.onElicitForm = () => ({ action: "accept", content });
        const error = await rejection(ask(client, form));
        assert.oneOf(error.kind, ["validation", "rpc"]);
      }
      assert.isNotEmpty(messages);
      assert.notInclude(JSON.stringify(messages), "SECRET");
      heard("warning").length = 0;
    },

    async "sends no content with a refusal"({ client, answers }) {
      for (const action of ["decline", "cancel"]) {
        answers.onElicitForm = () => ({ action, content: { name: "half typed" } });
        assert.deepEqual(await ask(client, formRequest({ name: { type: "string" } }, ["name"])), { action });
      }
    },

    async "answers a form for a read and for a prompt"({ client, answers }) {
      answers.onElicitForm = () => ({ action: "accept", content: { name: "Ada" } });
      assert.equal((await client.readResource({ uri: "ask://name" })).contents[0].text, "Ada");
      assert.equal((await client.getPrompt({ name: "ask" })).messages[0].content.text, "Ada");
    },
  }),

  ...URLS({
    async "shows a URL with its host and a punycode flag"({ client, answers, revision }) {
      const shown = [];
      answers.onElicitUrl = ({ host, punycode }) => shown.push([host, punycode]) && { action: "accept" };
      const urls = [
        "https://bank.test@pay.test:8443/x",
        "https://аpple.test/",
        "http://localhost:1/",
        "http://[::1]:1/",
      ];
      for (const url of urls)
        assert.deepEqual(await ask(client, urlRequest(url, revision)), { action: "accept" });
      assert.deepEqual(shown, [
        ["pay.test:8443", false],
        ["xn--pple-43d.test", true],
        ["localhost:1", false],
        ["[::1]:1", false],
      ]);
    },

    async "keeps an unsafe URL from the app"({ client, answers, revision, heard }) {
      const shown = [];
      answers.onElicitUrl = ({ url }) => shown.push(url) && { action: "accept" };
      for (const url of [
        "javascript:alert(1)",
        "http://pay.test/",
        "http://localhost.pay.test/",
        "file:///etc/hosts",
      ]) {
        const outcome = await ask(client, urlRequest(url, revision)).catch((error) => error);
        assert.isTrue(outcome instanceof McpError || outcome.action === "decline", url);
      }
      assert.isEmpty(shown);
      heard("warning").length = 0;
    },
  }),

  ...before(MODERN)({
    async "answers the server's ping"({ client }) {
      assert.deepEqual(await ask(client, { method: "ping" }), {});
    },

    async "aborts a callback whose request the server withdraws"({ client, answers }) {
      let signal;
      answers.onSampling = (_, context) => {
        signal = context.signal;
        return new Promise(() => {});
      };
      const outcome = call(client, "withdraw", { request: samplingRequest(), key: "withdrawn" });
      await until(() => signal);
      await call(client, "withdraw-now", { key: "withdrawn" });
      assert.equal(await outcome, "withdrawn");
      await until(() => signal.aborted);
    },
  }),
};
