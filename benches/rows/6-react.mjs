// A React app during a stream of progress. It keeps the call's state beside `useHost()`, so that renders each time.
import { fakeServer, said } from "../../tests/host/support.mjs";
import * as inputs from "../inputs.mjs";
import { andTenTimes, expect } from "../workloads.mjs";

const SERVERS = 10;
const TOOLS_EACH = 20;
const LIST_ITEMS = SERVERS + SERVERS * TOOLS_EACH;

/** A task for each step, as when they come one by one over a network. */
async function pace(steps, onStep) {
  for (let step = 1; step <= steps; step++) await scheduler.postTask(() => onStep(step));
}

function serversWithProgress(steps) {
  const tools = inputs.tools(TOOLS_EACH);
  const working = fakeServer(tools, {
    async "tools/call"({ _meta: { progressToken } }) {
      await pace(steps, (progress) => working.notify("progress", { progressToken, progress }));
      return said("done");
    },
  });
  const others = Array.from({ length: SERVERS - 1 }, (_, index) => [`other${index}`, fakeServer(tools)]);
  return [["working", working], ...others];
}

/** The floor shows the same steps and as long a list, with no host. `run()` gives how often the lists rendered. */
async function progressInReact({ name, size }) {
  const { createElement: h, memo, useEffect, useState } = await import("react");
  const { createRoot } = await import("react-dom/client");
  const { useHost, useServers, useTools } = await import("mcp-wasm-client/react");
  const servers = serversWithProgress(size);
  const mounted = Promise.withResolvers();
  const fixed = inputs.tools(LIST_ITEMS);
  let listRenders = 0;

  const Lists = memo(({ host }) => {
    listRenders++;
    const live = [...useServers(host), ...useTools(host)];
    return (host ? live : fixed).map(({ name }) => h("li", { key: name }, name));
  });
  function useInlineHost() {
    const configs = servers.map(([name, { transport }]) => [name, { transport }]);
    return useHost({ servers: Object.fromEntries(configs), approve: () => true, patience: 60_000 });
  }
  const useAppHost = name === "ours" ? useInlineHost : () => undefined;
  function App() {
    const host = useAppHost();
    const [step, setStep] = useState(0);
    useEffect(() => {
      if (host || name === "floor") mounted.resolve({ host, setStep });
    }, [host]);
    return h("main", null, h("output", null, step), h("ul", null, h(Lists, { host })));
  }

  const root = createRoot(document.body.appendChild(document.createElement("div")));
  root.render(h(App));
  const { host, setStep } = await mounted.promise;
  const shows = async (step) => {
    while (document.querySelector("output").textContent !== String(step)) await scheduler.postTask(() => {});
  };
  const onCall = ({ progress }) => progress && setStep(progress.progress);
  return {
    async run() {
      setStep(0);
      await shows(0);
      listRenders = 0;
      await (host ? host.callTool({ server: "working", name: "progress" }, { onCall }) : pace(size, setStep));
      await shows(size);
      return listRenders;
    },
    check: () => expect(document.querySelectorAll("li").length, LIST_ITEMS),
    close: () => root.unmount(),
  };
}

export const rows = [
  {
    id: "react",
    title: "React: show # progress notifications, with 10 servers",
    baseline: "`setState` alone",
  },
  {
    id: "react-renders",
    title: "React: renders of the server and tool lists during # progress notifications",
    measure: "count",
    without: ["floor", "official", "sdk", "ai-sdk"],
    target: [0],
  },
].flatMap((row) => andTenTimes({ section: "layers", size: 100, prepare: progressInReact, ...row }));
