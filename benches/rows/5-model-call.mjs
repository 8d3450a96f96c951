// A model's call through the host, beside the same call made on a client. The server is in memory.
import { connect } from "mcp-wasm-client";
import { createHost } from "mcp-wasm-client/host";
import { fakeServer, said, tool, turnOf } from "../../tests/host/support.mjs";
import { expect, expectDone, repeated } from "../workloads.mjs";

const CALLS = 1000;
const FIELDS = [
  [{ type: "string", maxLength: 200 }, "Quarterly report"],
  [{ type: "integer", minimum: 0 }, 25],
  [{ type: "string", enum: ["open", "closed"] }, "open"],
  [{ type: "boolean" }, true],
  [{ type: "array", items: { type: "string" } }, ["finance", "draft"]],
  [{ type: "string", format: "date" }, "2026-03-31"],
];

async function modelCalls({ name, size }) {
  const fields = Array.from({ length: size }, (_, index) => FIELDS[index % FIELDS.length]);
  const side = (which) => Object.fromEntries(fields.map((field, index) => [`field_${index}`, field[which]]));
  const [inputSchema, input] = [{ type: "object", properties: side(0), required: ["field_0"] }, side(1)];
  const server = fakeServer([tool("save", { inputSchema })], { "tools/call": () => said("done") });
  // It would keep every call.
  server.calls = { push() {} };
  if (name === "floor") {
    const client = await connect(server.transport());
    await client.listTools();
    const call = () => client.callTool({ name: "save", arguments: input });
    return { ...repeated(CALLS, call, expectDone), close: () => client.close() };
  }
  const host = await createHost({ servers: { notes: server }, approve: () => true });
  const turn = turnOf("anthropic", [["notes__save", input]]);
  const check = ([{ content }]) => expect(content[0].content[0].text, "done");
  return { ...repeated(CALLS, () => host.runToolCalls("anthropic", turn), check), close: host.close };
}

const row = (id, size, rest) => ({
  id,
  title: `A model's call through runToolCalls(), with approval and a schema of ${size} fields`,
  section: "layers",
  baseline: "the client's own call",
  size,
  prepare: modelCalls,
  ...rest,
});

export const rows = [
  row("model-call", 12, { target: [5, "floor"] }),
  row("model-call-x10", 120, { tenTimes: "model-call" }),
];
