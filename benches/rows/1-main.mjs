// Every file here exports `rows`. `../README.md` says what a row is.
import {
  blobs,
  checkedRows,
  connected,
  expect,
  expectDone,
  foreignText,
  over,
  SMALL_CALL,
  smallCalls,
} from "../workloads.mjs";

const TEN_MB = 10_000_000;

function progress(session, { size }) {
  let seen;
  return {
    run() {
      seen = 0;
      return session.callTool({ name: "progress", arguments: { size } }, ({ progress }) =>
        expect(progress, ++seen),
      );
    },
    check(result) {
      expectDone(result);
      expect(seen, size);
    },
  };
}

const listThenCall = (session) => ({
  run: async () => [await session.listTools(), await session.callTool(SMALL_CALL)],
  check([{ tools }, result]) {
    expect(tools.length, 1000);
    expectDone(result);
  },
});

/** A client that cannot resume lists the tools, as it must to check the result. */
const returning =
  (era) =>
  async ({ client, origin }) => {
    const open = (resume) => client.connect(client.http(`${origin}/${era}?far`), { resume });
    const earlier = await open();
    await earlier.listTools();
    const resume = earlier.snapshot?.();
    await earlier.close();
    return {
      async run() {
        const session = await open(resume);
        if (!resume) await session.listTools();
        return [session, await session.callTool({ name: "rows", arguments: { size: 10 } })];
      },
      check([session, { structuredContent }]) {
        session.close();
        expect(structuredContent.rows.length, 10);
      },
    };
  };

export const rows = [
  {
    id: "size",
    title: "Download to connect, list and call, gzip",
    measure: "download",
    target: [1, "official"],
  },
  {
    id: "size-oauth",
    title: "The same with OAuth",
    measure: "download",
    oauth: true,
    without: ["floor"],
    target: [1.5, "official"],
  },
  {
    id: "size-brotli",
    title: "Download to connect, list and call, Brotli",
    measure: "download",
    encoding: "brotli",
  },
  {
    id: "size-brotli-oauth",
    title: "The same with OAuth",
    measure: "download",
    encoding: "brotli",
    oauth: true,
    without: ["floor"],
  },
  {
    id: "return",
    title: "A returning app's first checked result, 100 ms away, 2026 era",
    without: ["floor", "sdk"],
    prepare: returning(2026),
    target: [0.55, "best peer"],
  },
  {
    id: "return-2025",
    title: "The same, 2025 era",
    without: ["floor"],
    prepare: returning(2025),
    target: [0.55, "best peer"],
  },
  {
    id: "start",
    title: "Import to first result, 2026 era",
    measure: "pageStart",
    target: [0.5, "best peer"],
  },
  {
    id: "start-slow",
    title: "The same at 4 × slower CPU, 9 Mbit/s, 40 ms",
    measure: "pageStart",
    throttled: true,
    target: [0.7, "best peer"],
  },
  {
    id: "call",
    title: "Small call, in memory, 2026 era",
    without: ["sdk"],
    prepare: connected(over.memory(), smallCalls(4000)),
    target: [0.45, "best peer"],
  },
  {
    id: "call-2025",
    title: "The same, 2025 era",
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
    prepare: connected(over.memory({ toolCount: 1000 }), listThenCall),
    target: [1.4, "floor"],
  },
  {
    id: "rows",
    title: "5,000 rows checked against `outputSchema`; in memory",
    size: 5000,
    prepare: connected(over.memory(), checkedRows("rows")),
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
    prepare: connected(over.stdio, smallCalls(3200, 64)),
    target: [0.4, "official"],
  },
  {
    id: "stdio-blob",
    title: "Node: 10 MB blob over stdio",
    runtime: "node",
    size: TEN_MB,
    prepare: connected(over.stdio, blobs(1)),
    target: [1.4, "floor"],
  },
  {
    id: "node-start",
    title: "Node: import to first result, over stdio",
    measure: "nodeStart",
    transport: "stdio",
    target: [1.4, "floor"],
  },
  {
    id: "node-start-http",
    title: "Node: the same over HTTP",
    measure: "nodeStart",
    transport: "http",
    target: [1.4, "floor"],
  },
].map((row) => ({ section: "main", ...row }));
