// Calls of a client that is connected.
import {
  blobs,
  checkedRows,
  connected,
  expect,
  expectDone,
  foreignText,
  over,
  progress,
  SMALL_CALL,
  smallCalls,
} from "../workloads.mjs";

const TEN_MB = 10_000_000;

const listThenCall = (session) => ({
  run: async () => [await session.listTools(), await session.callTool(SMALL_CALL)],
  check([{ tools }, result]) {
    expect(tools.length, 1000);
    expectDone(result);
  },
});

export const rows = [
  {
    id: "call",
    title: "Small call, in memory, 2026 era",
    without: ["sdk"],
    prepare: connected(over.memory(), smallCalls(4000)),
    target: [0.5, "best peer"],
  },
  {
    id: "call-2025",
    title: "Small call, in memory, 2025 era",
    prepare: connected(over.memory({ era: 2025 }), smallCalls(4000)),
    target: [0.4, "official"],
  },
  {
    id: "progress",
    title: "20,000 progress notifications on one stream",
    size: 20_000,
    without: ["ai-sdk"],
    prepare: connected(over.http, progress),
    target: [0.2, "official"],
  },
  {
    id: "list",
    title: "List 1,000 tools, then call one; in memory",
    prepare: connected(over.memory({ toolCount: 1000 }), listThenCall, ({ client }) => ({
      validator: client.validatorForManyTools?.(),
    })),
    target: [1.4, "floor"],
  },
  {
    id: "rows",
    title: "5,000 rows checked against `outputSchema`; in memory",
    size: 5000,
    prepare: checkedRows("rows"),
    target: [1.6, "floor"],
  },
  {
    id: "blob",
    title: "10 MB blob over SSE",
    size: TEN_MB,
    prepare: connected(over.http, blobs(1)),
    target: [1.3, "floor"],
  },
  {
    id: "text",
    title: "10 MB of non-ASCII text as JSON",
    size: TEN_MB,
    prepare: connected(over.http, foreignText),
    target: [1.15, "floor"],
  },
  {
    id: "http",
    title: "Small call over HTTP",
    prepare: connected(over.http, smallCalls(30)),
    target: [1.1, "floor"],
  },
  {
    id: "stdio",
    title: "Node: stdio, 64 calls in flight, 2026 era",
    runtime: "node",
    without: ["sdk"],
    prepare: connected(over.stdio, smallCalls(3200, 64)),
    target: [0.5, "best peer"],
  },
  {
    id: "stdio-2025",
    title: "Node: stdio, 64 calls in flight, 2025 era",
    runtime: "node",
    without: ["floor"],
    prepare: connected(over.stdio, smallCalls(3200, 64), () => ({ era: 2025 })),
  },
  {
    id: "stdio-blob",
    title: "Node: 10 MB blob over stdio",
    runtime: "node",
    size: TEN_MB,
    prepare: connected(over.stdio, blobs(1)),
    target: [1.4, "floor"],
  },
].map((row) => ({ section: "calls", ...row }));
