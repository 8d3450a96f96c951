// A capability is declared exactly when its callback or option is given, and a server can use no other.
import { assert } from "chai";
import { McpError } from "mcp-wasm-client";
import { call, formRequest, rejection, samplingRequest } from "../support/helpers.mjs";

export default {
  async "declares each callback that was given"({ client }) {
    const { capabilities } = await call(client, "capabilities");
    assert.hasAllKeys(capabilities, ["sampling", "elicitation", "roots"]);
    assert.deepEqual(capabilities.sampling, { tools: {} });
    assert.hasAllKeys(capabilities.elicitation, ["form", "url"]);
  },

  async "declares nothing else, and refuses what it did not declare"({ open }) {
    const clientInfo = { name: "my-app", version: "4.5.6" };
    const client = await open({ clientInfo, onElicitUrl: () => assert.fail("No URL was sent.") });
    assert.deepInclude(await call(client, "capabilities"), {
      capabilities: { elicitation: { url: {} } },
      clientInfo,
    });
    for (const request of [samplingRequest(), formRequest({}), { method: "roots/list" }]) {
      const error = await rejection(call(client, "ask", { rounds: [[request]] }));
      assert.instanceOf(error, McpError);
      assert.notEqual(error.kind, "timeout");
    }
  },
};
