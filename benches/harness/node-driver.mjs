// A Node process that runs rows for one client, as its parent tells it to.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { STDIO } from "../clients/stdio.mjs";
import { createDriver } from "./driver.mjs";
import { ROWS } from "./rows.mjs";

async function temporaryFileStore() {
  const { fileStore } = await import("mcp-wasm-client/node");
  const folder = await mkdtemp(join(tmpdir(), "mcp-bench-"));
  return { store: fileStore(folder), remove: () => rm(folder, { recursive: true }) };
}

const [name, origin] = process.argv.slice(2);
const client = await import(`../clients/${name}/full.mjs`);
const driver = createDriver(ROWS, { name, client, origin, stdio: STDIO[name], temporaryFileStore });

process.on("message", async ({ method, argument }) => {
  try {
    process.send({ value: await driver[method](argument) });
  } catch (error) {
    process.send({ error: error.message });
  }
});
process.on("disconnect", () => process.exit());
