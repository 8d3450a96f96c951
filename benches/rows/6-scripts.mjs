// What a script costs: to start, and for each of its calls.
import { offerCode } from "mcp-wasm-client/code";
import { createHost } from "mcp-wasm-client/host";
import { fakeServer, run, said, tool } from "../../tests/host/support.mjs";
import { expect } from "../workloads.mjs";

const CALLS = 2000;

async function start() {
  const server = fakeServer([tool("small")], { "tools/call": () => said("done") });
  const host = await createHost({ servers: { s: server }, approve: () => true });
  await offerCode(host, { limits: { maxCalls: CALLS } });
  return host;
}

const script = (host, code) => run(host, [["code__run", { code }]]);

async function emptyScript() {
  const host = await start();
  return { run: () => script(host, "return 1"), check: ([text]) => expect(text, "1"), close: host.close };
}

/** The script's start is shared out among its calls. */
async function calls({ name }) {
  const host = await start();
  async function direct() {
    let last;
    for (let n = 0; n < CALLS; n++) last = await run(host, [["s__small", { n }]]);
    return last;
  }
  const code = `let last; for (let n = 0; n < ${CALLS}; n++) last = await tools.s__small({ n }); return last;`;
  return {
    count: CALLS,
    run: name === "floor" ? direct : () => script(host, code),
    check: ([text]) => expect(text, "done"),
    close: host.close,
  };
}

export const rows = [
  {
    id: "script-start",
    title: "Start a script and get its result, once the engine is loaded",
    prepare: emptyScript,
    without: ["floor", "official", "sdk", "ai-sdk"],
  },
  {
    id: "script-call",
    title: "A script's call of a tool in memory, one after another",
    baseline: "the same call through runToolCalls()",
    prepare: calls,
  },
].map((row) => ({ section: "layers", ...row }));
