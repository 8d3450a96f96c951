// An app outside the checkout that has installed the package, as a user's would.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { read } from "../../../scripts/lib/files.mjs";
import { ROOT } from "../../../scripts/lib/run.mjs";
import { listen } from "../../support/listen.mjs";
import { serveCalculator } from "./server.mjs";

/** What fixtures/app/scenario.js gives when all is well. */
export const EXPECTED = {
  modern: { revision: "2026-07-28", tools: ["add", "hang"], sum: 3, hang: "timeout" },
  legacy: { revision: "2025-11-25", tools: ["add", "hang"], sum: 3, hang: "timeout" },
  host: "3",
  scripts: { sum: "3", limits: ["CPU time", "memory", "Stack overflow"] },
  auth: "signed out",
};

/** The same where no worker can start. */
export const WITHOUT_SCRIPTS = { ...EXPECTED, scripts: "unsupported" };

const VERSIONS = JSON.parse(read("tests/packaging/fixtures/tools.json"));

const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  DENO_NO_UPDATE_CHECK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  // The banner is what checks for updates.
  WRANGLER_HIDE_BANNER: "true",
};

/** `tools` are names from fixtures/tools.json. `source` is what to install in place of the packed tarball. */
export async function createApp(tools = [], source = undefined) {
  const folder = mkdtempSync(join(tmpdir(), "mcp-wasm-client-app-"));
  const server = await serveCalculator();
  after(() => {
    server.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  cpSync(join(ROOT, "tests/packaging/fixtures/app"), folder, { recursive: true });
  writeFileSync(join(folder, "server.js"), `export const SERVER = "${server.url}";\n`);

  const { NODE_TEST_CONTEXT, FORCE_COLOR, ...inherited } = process.env;
  const PATH = join(folder, "node_modules/.bin") + delimiter + process.env.PATH;
  // Tests read what the tools print, and under `CI` they would colour it even in a pipe.
  const env = { ...inherited, ...NO_TELEMETRY, NO_COLOR: "1", PATH, MCP_SERVER: server.url };
  const options = { cwd: folder, env };
  const run = (command, ...args) =>
    promisify(execFile)(command, args, { ...options, maxBuffer: 1e8 }).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });

  const pack = async () => {
    const { stdout } = await run("npm", "pack", ROOT, "--ignore-scripts", "--json");
    return `./${JSON.parse(stdout)[0].filename}`;
  };
  const installed = source ?? (await pack());
  const packages = [installed, ...tools.map((name) => `${name}@${VERSIONS[name]}`)];
  await run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...packages);

  return {
    folder,
    installed,
    run,
    /** The JSON that a program prints. It must print no warning. */
    async outcome(...command) {
      const { stdout, stderr } = await run(...command);
      if (stderr) throw new Error(`${command.join(" ")} complained:\n${stderr}`);
      return JSON.parse(stdout);
    },
    start: (test, command) => start(test, command, options),
  };
}

/** Runs `command(port)`, a web server, until `test` ends. Resolves with its origin once it answers. */
export async function start(test, command, options) {
  const { origin, stop } = await listen();
  stop();
  const [program, ...args] = command(new URL(origin).port);
  // In a process group of its own, so that its workers end with it.
  const child = spawn(program, args, { ...options, detached: true });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
  const closed = once(child, "close");
  const running = () => child.exitCode === null && child.signalCode === null;
  test.after(() => running() && process.kill(-child.pid, "SIGTERM") && closed);

  while (running()) {
    if (await fetch(`${origin}/ready`).catch(() => false)) return origin;
    await pause(100);
  }
  throw new Error(`${program} ended before it served anything:\n${log}`);
}
