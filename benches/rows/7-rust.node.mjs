// The Rust API beside the npm package, and what it adds to an app's download. The app is in ../rust.
import { gzipSync } from "node:zlib";

const tools = () => import("../rust/build.mjs");
const building = (features) => async () => {
  const { buildApp } = await tools();
  for (const some of features) buildApp(some);
};

const time = {
  unit: "ms",
  warmUps: 3,
  rounds: 11,
  async open(stage, { task, overHttp }, name) {
    const { buildApp, bundle } = await tools();
    const { wasm, glue } = buildApp("timed");
    const script = await bundle(`
      export { default as init, Session } from ${JSON.stringify(glue)};
      export { prepare } from "./benches/rust/page.mjs";`);
    const { page } = await stage.newPage();
    await page.route("**/rust.js", (route) =>
      route.fulfill({ contentType: "text/javascript", body: script }),
    );
    await page.route("**/rust.wasm", (route) =>
      route.fulfill({ contentType: "application/wasm", body: wasm }),
    );
    const settings = { ...task, url: overHttp ? `${stage.origin}/2026` : undefined };
    await page.evaluate(
      async ([settings, isRust]) => {
        const { init, Session, prepare } = await import("/rust.js");
        await init({ module_or_path: "/rust.wasm" });
        globalThis.sample = await prepare(settings, isRust ? Session : undefined);
      },
      [settings, name === "ours"],
    );
    // While a page has routes, every request waits for this process.
    await page.unrouteAll();
    return { sample: () => page.evaluate(() => sample()), close: () => page.close() };
  },
};

const download = {
  unit: "bytes",
  open: (_, row, name) => ({
    async sample() {
      const { buildApp, bundle } = await tools();
      const { wasm, glue } = buildApp(name === "ours" ? row.features : row.before);
      const script = await bundle(`export { default, run } from ${JSON.stringify(glue)};`);
      return gzipSync(wasm, { level: 9 }).length + gzipSync(script, { level: 9 }).length;
    },
  }),
};

const timed = (id, title, task, more) => ({
  id,
  title,
  task,
  baseline: "the npm package",
  measure: time,
  build: building(["timed"]),
  ...more,
});

const sized = (id, title, features, before, baseline) => ({
  id,
  title,
  features,
  before,
  baseline,
  measure: download,
  build: building([before, features]),
});

export const rows = [
  timed("rust-call", "Rust API: small call, in memory", { work: "call", count: 2000 }),
  timed("rust-http", "Rust API: small call over HTTP", { work: "call", count: 30 }, { overHttp: true }),
  timed("rust-rows", "Rust API: 500 checked rows as structs, in memory", {
    work: "rows",
    size: 500,
    count: 20,
  }),
  timed(
    "rust-rows-x10",
    "Rust API: 5,000 checked rows as structs, in memory",
    { work: "rows", size: 5000, count: 2 },
    { tenTimes: "rust-rows" },
  ),
  timed("rust-turn", "Rust API: a model's turn of 3 calls, in memory", { work: "turn", size: 3, count: 100 }),
  timed(
    "rust-turn-x10",
    "Rust API: a model's turn of 30 calls, in memory",
    { work: "turn", size: 30, count: 10 },
    { tenTimes: "rust-turn" },
  ),
  sized("rust-size", "Rust app with the client, gzip", "client", "", "the app with only serde_json"),
  sized(
    "rust-size-auth",
    "Rust app with the client and sign-in, gzip",
    "auth",
    "client",
    "the app without sign-in",
  ),
  sized(
    "rust-size-host",
    "Rust app with the client, sign-in and the host, gzip",
    "auth,host",
    "auth",
    "the app without the host",
  ),
].map((row) => ({ section: "layers", ...row }));
