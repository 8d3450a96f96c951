// The host, over 20 servers in memory.
import { createHost } from "mcp-wasm-client/host";
import { FORMATS, fakeServer, said, tool, turnOf } from "../../tests/host/support.mjs";
import * as inputs from "../inputs.mjs";
import { expect, repeated } from "../workloads.mjs";

const SERVERS = 20;
const SERVER_START_MS = 1000;
/** Smaller inputs are repeated up to this, so that all samples are as long and a busy machine slows them alike. */
const TOOLS_PER_SAMPLE = 20_000;
const QUERY = { query: "please find the label of the newest order in my account", limit: 20 };

const hostOver = (servers, options) =>
  createHost({ servers, approve: () => true, patience: 60_000, ...options });

/** `work` gets a function that starts a host with `size` tools in all. */
const withTools = (work) => (context) => {
  const tools = inputs.tools(context.size + 8).slice(8);
  if (context.name === "floor") {
    const json = JSON.stringify(tools);
    return repeated(
      TOOLS_PER_SAMPLE / context.size,
      () => JSON.parse(json).length,
      (length) => expect(length, context.size),
    );
  }
  const each = context.size / SERVERS;
  const server = (_, index) => [`server${index}`, fakeServer(tools.slice(index * each, (index + 1) * each))];
  return work(() => hostOver(Object.fromEntries(Array.from({ length: SERVERS }, server))), context.size);
};

const listing = (format, query) =>
  withTools(async (start, size) => {
    const host = await start();
    const list = async () => {
      const tools = await host.tools(format, { readResource: false, ...query });
      return (tools[0].functionDeclarations ?? tools).length;
    };
    const check = (length) => expect(length, query?.limit ?? size);
    return { ...repeated(TOOLS_PER_SAMPLE / size, list, check), close: host.close };
  });

const starting = withTools((start, size) => ({
  run: start,
  check(host) {
    expect(host.catalogue().length, size);
    host.close();
  },
}));

async function slowServers({ name, size }) {
  const tools = inputs.tools(size + 8).slice(8);
  const each = size / SERVERS;
  function slowServer(_, index) {
    const { transport } = fakeServer(tools.slice(index * each, (index + 1) * each));
    const start = () => new Promise((resolve) => setTimeout(resolve, SERVER_START_MS)).then(transport);
    return [`server${index}`, { transport: start }];
  }
  const servers = Object.fromEntries(Array.from({ length: SERVERS }, slowServer));
  const cache = new Map();
  await (await hostOver(servers, { cache })).close();
  return {
    async run() {
      const host = await hostOver(servers, { cache: name === "floor" ? new Map() : cache });
      return { host, listed: await host.tools("anthropic", { readResource: false }) };
    },
    check({ host, listed }) {
      expect(listed.length, size);
      host.close();
    },
  };
}

async function largeResult({ size }) {
  const text = inputs.foreignText(size);
  const host = await hostOver({ big: fakeServer([tool("text")], { "tools/call": () => said(text) }) });
  return {
    run: () =>
      host.runToolCalls("anthropic", turnOf("anthropic", [["big__text"]]), { maxResultLength: size }),
    check: ([{ content }]) => expect(content[0].content[0].text, text),
    close: host.close,
  };
}

const row = (id, title, prepare, most) => ({
  id: `host-${id}`,
  title,
  size: 2000,
  baseline: "`JSON.parse` of the tools",
  prepare,
  target: most && [most, "floor"],
});
const tenfold = (base) => ({
  ...base,
  id: `${base.id}-x10`,
  title: base.title.replace("2,000", "20,000"),
  size: 20_000,
  tenTimes: base.id,
});

const converting = FORMATS.map((format) =>
  row(format.replace("openai-", ""), `Convert 2,000 tools for ${format}`, listing(format), 3),
);
const ranking = row("query", "The best 20 of 2,000 tools for a query", listing("anthropic", QUERY), 1);

export const rows = [
  ...converting,
  tenfold(converting.at(-1)),
  ranking,
  tenfold(ranking),
  row("start", "Connect to 20 servers, then list and index their 2,000 tools", starting),
  {
    ...row("cached", "500 cached tools of 20 servers that take 1 s to start", slowServers, 0.05),
    size: 500,
    baseline: "an empty cache",
  },
  {
    id: "host-memory",
    section: "memory",
    title: "Wasm memory of client and host after a 10 MB result",
    measure: "wasmMemory",
    size: 10_000_000,
    without: ["floor"],
    prepare: largeResult,
    target: [4_000_000],
  },
].map(({ without = [], ...rest }) => ({
  section: "host",
  without: [...without, "official", "sdk", "ai-sdk"],
  ...rest,
}));
