// Tools, resources, prompts and the other requests.
import { assert } from "chai";
import { expandUriTemplate } from "mcp-wasm-client";
import { COLOURS } from "../../servers/workshop.mjs";
import { TOOLS } from "../../servers/workshop-tools.mjs";
import { call, failure } from "../support/helpers.mjs";

const names = (items) => items.map(({ name }) => name);

export default {
  "negotiates the revision and describes the server"({ client, revision }) {
    assert.equal(client.protocolVersion, revision);
    assert.include(client.serverInfo, { name: "workshop", version: "1.2.3" });
    assert.equal(client.instructions, "Measure twice.");
    assert.isTrue(client.capabilities.resources.subscribe);
    assert.equal(client.status, "connected");
  },

  async "lists every page of each list"({ client }) {
    const tools = await client.listTools();
    assert.includeOrderedMembers(names(tools.tools), Object.keys(TOOLS));
    assert.isUndefined(tools.nextCursor);
    assert.deepEqual(names((await client.listPrompts()).prompts), COLOURS);
    assert.deepEqual(names((await client.listResources({})).resources), COLOURS);
    assert.deepEqual(
      names((await client.listResourceTemplates({ cursor: undefined })).resourceTemplates),
      COLOURS,
    );
  },

  async "lists one page when given a cursor"({ client }) {
    const { prompts, nextCursor } = await client.listPrompts({ cursor: "4" });
    assert.deepEqual([names(prompts), nextCursor], [COLOURS.slice(4, 8), "8"]);
  },

  async "carries any JSON to a tool and back, as plain objects, leaving the params alone"({ client }) {
    const values = {
      text: 'line\nbreak\r\n\u2028 "quoted" \\ \0 日本語 🎨 data: x',
      numbers: [0, -1.5, 1e21, Number.MAX_SAFE_INTEGER],
      nested: { empty: {}, none: null, list: [[], [true]] },
    };
    const params = Object.freeze({ name: "echo", arguments: values, _meta: Object.freeze({ trace: "t" }) });
    const result = await client.callTool(params);
    assert.strictEqual(Object.getPrototypeOf(result), Object.prototype);
    assert.deepEqual(JSON.parse(result.content[0].text), values);
  },

  async "carries a megabyte of multi-byte text each way"({ client }) {
    const text = "aé日🎨".repeat(100_000);
    assert.isTrue((await call(client, "echo", { text })).text === text);
  },

  async "calls a tool whose name is not ASCII, without arguments"({ client }) {
    assert.equal(await call(client, "größe messen"), "measured");
  },

  async "calls a tool whose arguments are mirrored in headers"({ client }) {
    const values = { region: " Zürich\n", shard: -7, options: { dry: false } };
    assert.deepEqual(await call(client, "route", values), values);
  },

  async "keeps concurrent calls apart"({ client }) {
    const sent = Array.from({ length: 20 }, (_, index) => ({ index }));
    assert.deepEqual(await Promise.all(sent.map((values) => call(client, "echo", values))), sent);
  },

  async "resolves with a tool's own error, and rejects with a JSON-RPC error"({ client }) {
    const result = { isError: true, content: [{ type: "text", text: "Out of paint" }] };
    assert.deepInclude(await client.callTool({ name: "reply", arguments: { result } }), result);
    const thrown = { code: 4711, message: "The ladder fell", data: { rungs: [1, 2] } };
    const error = await failure(call(client, "fail", thrown), "rpc", /The ladder fell/);
    assert.deepEqual([error.code, error.data], [thrown.code, thrown.data]);
    assert.equal((await failure(call(client, "absent"), "rpc", /absent/)).code, -32602);
  },

  async "checks structuredContent against the outputSchema of a tool that was never listed"({ open }) {
    const client = await open();
    const weather = (result) => client.callTool({ name: "weather", arguments: { result } });
    await failure(
      weather({ structuredContent: { degrees: 1, days: ["sun", "fog"] } }),
      "validation",
      /\/days\/1/,
    );
    await failure(weather({ structuredContent: {} }), "validation", /degrees/);
    await failure(weather({}), "validation", /structuredContent/);
    const structuredContent = { degrees: 21.5, days: ["rain"] };
    assert.deepInclude(await weather({ structuredContent }), { structuredContent });
    assert.isTrue((await weather({ isError: true })).isError);
  },

  async "checks the result of a tool that was added, unannounced, since the last listing"({ client }) {
    await client.listTools();
    const tool = { name: "late", inputSchema: { type: "object" }, outputSchema: TOOLS.weather.outputSchema };
    await call(client, "announce", { tool });
    const result = { content: [], structuredContent: { degrees: "warm" } };
    await failure(client.callTool({ name: "late", arguments: { result } }), "validation", /degrees/);
  },

  async "reads text, bytes and a templated resource"({ client }) {
    const read = async (uri) => (await client.readResource({ uri })).contents[0];
    assert.equal((await read("binary://bytes")).blob, "AAEC/w==");
    assert.equal((await read("paint://grün")).text, "Contents of paint://grün");
    const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
    const uri = await expandUriTemplate(uriTemplate, { shade: "very pale", finish: "matt" });
    assert.equal((await read(uri)).text, "Contents of paint://amber/very%20pale?finish=matt");
    await failure(read("missing://thing"), "rpc", /No such resource/);
  },

  async "fills in a prompt and completes its argument"({ client }) {
    const { messages } = await client.getPrompt({ name: "green", arguments: { thing: "door" } });
    assert.equal(messages[0].content.text, "Paint the door green.");
    const ref = { type: "ref/prompt", name: "green" };
    const { completion } = await client.complete({ ref, argument: { name: "thing", value: "b" } });
    assert.deepEqual(completion.values, ["beige", "black"]);
  },

  async "pings, and sends any other request"({ client }) {
    assert.isUndefined(await client.ping());
    const page = await client.request({ method: "prompts/list" });
    assert.deepEqual([names(page.prompts), page.nextCursor], [COLOURS.slice(0, 4), "4"]);
    assert.equal((await failure(client.request({ method: "acme/unknown" }), "rpc")).code, -32601);
  },

  async "passes the caller's _meta on"({ client }) {
    const { content } = await client.callTool({ name: "capabilities", _meta: { "acme.com/trace": "t1" } });
    assert.equal(JSON.parse(content[0].text).meta["acme.com/trace"], "t1");
  },
};
