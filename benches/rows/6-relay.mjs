// A page's calls through the relay on its own origin, beside the same client's direct calls.
import { connect } from "mcp-wasm-client";
import { relayFetch } from "mcp-wasm-client/relay";
import { andTenTimes, blobs, largeArguments, progress, smallCalls } from "../workloads.mjs";

const relayed = (work) => async (context) => {
  const options = context.name === "ours" ? { fetch: relayFetch("/relay") } : {};
  const client = await connect(`${context.origin}/2026`, options);
  await client.listTools();
  const callTool = (params, onProgress) => client.callTool(params, { onProgress });
  return { ...work({ callTool }, context), close: () => client.close() };
};

export const rows = [
  { id: "relay", title: "Relay: a small call", prepare: relayed(smallCalls(15)) },
  ...[
    { id: "relay-result", title: "Relay: a result of # bytes", size: 100_000, prepare: relayed(blobs(3)) },
    {
      id: "relay-arguments",
      title: "Relay: arguments of # rows",
      size: 500,
      prepare: relayed(largeArguments),
    },
    { id: "relay-progress", title: "Relay: # progress notifications", size: 500, prepare: relayed(progress) },
  ].flatMap(andTenTimes),
].map((row) => ({ section: "layers", baseline: "a direct call", ...row }));
