// Bytes of tool definitions in each request to a model, with all of 500 tools listed and with search.
import { createHost } from "mcp-wasm-client/host";
import { FORMATS, fakeServer, turnOf } from "../tests/host/support.mjs";
import { tools } from "./inputs.mjs";

const bytes = (value) => Buffer.byteLength(JSON.stringify(value));
const host = await createHost({ servers: { shop: fakeServer(tools(500)) }, approve: () => true });
const rows = {};
for (const format of FORMATS) {
  const listed = bytes(await host.tools(format));
  const search = bytes(await host.tools(format, { search: true }));
  const found = bytes(
    await host.runToolCalls(format, turnOf(format, [["search_tools", { query: "order" }]])),
  );
  const share = (part) => Number((part / listed).toFixed(4));
  rows[format] = {
    listed,
    search,
    ratio: share(search),
    "ratio with one search's result": share(search + found),
  };
}
console.table(rows);
await host.close();
