// Runs a module of an app in Cloudflare's runtime, bundled by Wrangler as for a deployment.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { write } from "../../../scripts/lib/files.mjs";

const DATE = "2026-12-01";

// `wrangler dev` would write the same, but it also calls Cloudflare.
const configuration = (entry, wasmFiles, port) => `
  using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (
    services = [
      (name = "app", worker = (compatibilityDate = "${DATE}", modules = [
        (name = "${entry}", esModule = embed "${entry}"),
        ${wasmFiles.map((file) => `(name = "${file}", wasm = embed "${file}")`)}
      ])),
      (name = "internet", network = (allow = ["127.0.0.1/32"])),
    ],
    sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "app")],
  );`;

/** `app` has Wrangler installed. Resolves with the origin that serves `entry` until `test` ends. */
export async function startWorkerd(test, app, entry) {
  const options = ["--dry-run", "--name", "app", "--compatibility-date", DATE, "--outdir", "dist"];
  await app.run("wrangler", "deploy", entry, ...options);
  const wasmFiles = readdirSync(join(app.folder, "dist")).filter((file) => file.endsWith(".wasm"));
  return app.start(test, (port) => {
    write(join(app.folder, "dist/config.capnp"), configuration(entry, wasmFiles, port));
    return ["workerd", "serve", "dist/config.capnp"];
  });
}
