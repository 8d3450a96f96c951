// The whole loop: a vendor's SDK, a scripted model, and real servers over stdio and HTTP.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { createHost } from "mcp-wasm-client/host";
import { stdio } from "mcp-wasm-client/node";
import { ROOT } from "../../scripts/lib/run.mjs";
import { serveHttp } from "../servers/http.mjs";
import { vendors } from "./loops.ts";
import { serveModel } from "./model.mjs";
import { declared, FORMATS, said } from "./support.mjs";

const node = (args, options) => promisify(execFile)(process.execPath, args, { cwd: ROOT, ...options });
const published = (name, ...args) => ({
  command: process.execPath,
  args: [join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});

const folder = realpathSync(mkdtempSync(join(tmpdir(), "host-")));
writeFileSync(join(folder, "note.txt"), "buy milk");
const workshop = await serveHttp({ revision: "2026-07-28" });
let onSampling;
const host = await createHost({
  servers: {
    everything: published("everything", "stdio"),
    files: published("filesystem", folder),
    workshop: { url: workshop.url },
  },
  stdio,
  approve: ({ tool }) => tool.name !== "write_file",
  clientOptions: { onSampling: (request) => onSampling(request) },
});
after(async () => {
  await host.close();
  workshop.stop();
  rmSync(folder, { recursive: true });
});
await host.settled();

for (const format of FORMATS) {
  test(`${format}: tools, results and sampling go through the SDK`, async (t) => {
    const model = await serveModel(format, [
      [
        ["files__read_text_file", { path: join(folder, "note.txt") }],
        ["workshop__reply", { result: said("1234") }],
        ["everything__get-tiny-image"],
        ["files__write_file", { path: join(folder, "note.txt"), content: "" }],
      ],
      [["everything__trigger-sampling-request", { prompt: "Name a colour" }]],
      "Teal",
      "Done",
    ]);
    t.after(() => model.stop());
    const vendor = vendors(model.origin)[format];
    onSampling = vendor.sample;

    assert.equal(await vendor.chat(host, "Go"), "Done");
    const [, results, sampling, last] = model.requests.map(({ tools, ...rest }) => JSON.stringify(rest));
    assert.deepEqual(
      declared(model.requests[0].tools).map(({ name }) => name),
      [...host.catalogue().map(({ name }) => name), "read_resource"],
    );
    assert.match(results, /buy milk.*1234.*denied/);
    assert.equal(results.split("iVBORw0KGgo").length, 2);
    assert.match(sampling, /Name a colour/);
    assert.match(last, /Teal/);
  });
}

test("what the host emits type-checks against the SDKs", async () => {
  await node(["node_modules/typescript/bin/tsc", "-p", "tests/host"]).catch(({ stdout }) =>
    assert.fail(stdout),
  );
});
