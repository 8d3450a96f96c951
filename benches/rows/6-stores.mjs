// A call that an "always" allows, in a host that keeps `approvals` and `cache` in a store.
import { createHost } from "mcp-wasm-client/host";
import { fakeServer, said } from "../../tests/host/support.mjs";
import * as inputs from "../inputs.mjs";
import { andTenTimes, expect, expectDone, repeated } from "../workloads.mjs";

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function inIndexedDb() {
  const opening = indexedDB.open("bench");
  opening.onupgradeneeded = () => opening.result.createObjectStore("records");
  const database = await resultOf(opening);
  const records = (mode) => database.transaction("records", mode).objectStore("records");
  const store = {
    get: (key) => resultOf(records("readonly").get(key)),
    set: (key, value) => resultOf(records("readwrite").put(value, key)),
    delete: (key) => resultOf(records("readwrite").delete(key)),
  };
  return { store, remove: () => database.close() };
}

/** `size` tools, each of which the user has allowed for always. A second host, which only the store has told, is timed. */
const rememberedCalls = (openStore) => async (context) => {
  const { store, remove } = context.name === "ours" ? await openStore(context) : { store: new Map() };
  const tools = inputs.tools(context.size + 8).slice(8);
  const withoutOutput = tools.map((tool) => ({ ...tool, outputSchema: undefined }));
  const servers = { shop: fakeServer(withoutOutput, { "tools/call": () => said("done") }) };
  const start = (approve) => createHost({ servers, approve, approvals: store, cache: store });
  const input = { query: "tea", limit: 5, order: "newest", labels: [] };
  const call = (host, { name }) => host.callTool({ server: "shop", name, arguments: input });

  const earlier = await start(() => "always");
  for (const tool of tools) expectDone(await call(earlier, tool));
  await earlier.close();
  const host = await start(() => false);
  expect(host.catalogue().length, context.size);
  let calls = 0;
  return {
    ...repeated(50, () => call(host, tools[calls++ % tools.length]), expectDone),
    close: () => host.close().then(remove),
  };
};

export const rows = [
  {
    id: "store-indexeddb",
    title: "A host's call with `approvals` and `cache` in IndexedDB, # tools allowed",
    prepare: rememberedCalls(inIndexedDb),
  },
  {
    id: "store-files",
    title: "Node: a host's call with `approvals` and `cache` in `fileStore()`, # tools allowed",
    runtime: "node",
    prepare: rememberedCalls(({ temporaryFileStore }) => temporaryFileStore()),
  },
].flatMap((row) => andTenTimes({ section: "layers", baseline: "both in a `Map`", size: 30, ...row }));
