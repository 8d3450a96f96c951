// The packed package in Cloudflare's runtime, bundled by Wrangler as for a deployment.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { write } from "../../scripts/lib/files.mjs";
import { createApp, EXPECTED } from "./support/app.mjs";

const DATE = "2026-12-01";
const app = await createApp(["wrangler"]);

// `wrangler dev` would write the same, but it also calls Cloudflare.
const configuration = (wasmFiles, port) => `
  using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (
    services = [
      (name = "app", worker = (compatibilityDate = "${DATE}", modules = [
        (name = "cloudflare.js", esModule = embed "cloudflare.js"),
        ${wasmFiles.map((file) => `(name = "${file}", wasm = embed "${file}")`)}
      ])),
      (name = "internet", network = (allow = ["127.0.0.1/32"])),
    ],
    sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "app")],
  );`;

test("workerd", async (t) => {
  const options = ["--dry-run", "--name", "app", "--compatibility-date", DATE, "--outdir", "dist"];
  await app.run("wrangler", "deploy", "cloudflare.js", ...options);
  const wasmFiles = readdirSync(join(app.folder, "dist")).filter((file) => file.endsWith(".wasm"));
  const origin = await app.start(t, (port) => {
    write(join(app.folder, "dist/config.capnp"), configuration(wasmFiles, port));
    return ["workerd", "serve", "dist/config.capnp"];
  });
  const request = async () => {
    const response = await fetch(origin, { signal: AbortSignal.timeout(30_000) });
    assert.equal(response.status, 200);
    assert.deepEqual(await response.json(), EXPECTED);
  };

  // Requests share the wasm instance, but may not touch each other's timers, streams or signals.
  await t.test("overlapping requests, the first of which load the modules", () =>
    Promise.all(Array.from({ length: 8 }, request)),
  );
  await t.test("a request after those have ended", request);

  // When a request ends, workerd drops the timers that it set.
  await t.test("a call times out although a request with an earlier deadline has ended", async () => {
    const hang = async (query) =>
      (await fetch(`${origin}/hang?${query}`, { signal: AbortSignal.timeout(30_000) })).text();
    const outcomes = await Promise.all([hang("timeout=1500&giveUp=700"), hang("timeout=2500&giveUp=20000")]);
    assert.deepEqual(outcomes, ["gave up", "timeout"]);
  });
});
