// Runs in a page: the same work through the Rust API, whose side is src/timed.rs, and through the npm package.
import { connect } from "mcp-wasm-client";
import { createHost } from "mcp-wasm-client/host";
import * as inputs from "../inputs.mjs";
import { createServer, memoryTransport } from "../server/replies.mjs";
import { expect, SMALL_CALL } from "../workloads.mjs";

/** A Rust transport carries text. */
function textServer() {
  const receive = createServer();
  return (message, reply) =>
    receive(JSON.parse(message), (envelope, field, { json }) =>
      queueMicrotask(() => reply(`${JSON.stringify(envelope).slice(0, -1)},"${field}":${json}}`)),
    );
}

async function openInJs(server) {
  const client = await connect(server);
  await client.listTools();
  let host;
  async function last(count, step) {
    for (let done = 1; done < count; done++) await step();
    return step();
  }
  return {
    call: (count) => last(count, async () => (await client.callTool(SMALL_CALL)).content[0].text),
    async rows(count, size) {
      const result = await last(count, () => client.callTool({ name: "rows", arguments: { size } }));
      return result.structuredContent.rows.at(-1).email;
    },
    async turn(count, json) {
      host ??= await createHost({ servers: { bench: { client } }, approve: () => true });
      const turn = JSON.parse(json);
      return (await last(count, () => host.runToolCalls("openai-chat", turn))).at(-1).content;
    },
  };
}

function turnOf(size) {
  const written = { name: "bench__small", arguments: JSON.stringify(SMALL_CALL.arguments) };
  const calls = Array.from({ length: size }, (_, at) => ({
    id: `call_${at}`,
    type: "function",
    function: written,
  }));
  return JSON.stringify({ role: "assistant", tool_calls: calls });
}

/** Gives a function that times one sample. Without the Rust app's `Session`, the npm package does the work. */
export async function prepare({ work, count, size, url }, Session) {
  const session = await (Session ? Session.open(url ?? textServer()) : openInJs(url ?? memoryTransport()));
  const input = work === "turn" ? turnOf(size) : size;
  const expected = work === "rows" ? inputs.rows(size).at(-1).email : "done";
  return async () => {
    const start = performance.now();
    const result = await session[work](count, input);
    const elapsed = performance.now() - start;
    expect(result, expected);
    return elapsed / count;
  };
}
