// stdio(): no process outlives close(), its dead parent, or the app.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { describe, it } from "node:test";
import { connect } from "mcp-wasm-client";
import { ROOT } from "../../scripts/lib/run.mjs";
import { call, failure, rejection, until } from "./support/helpers.mjs";
import { isRunning, start, watched } from "./support/processes.mjs";
import { scripted } from "./support/programs.mjs";

const skip = process.platform === "win32" && "these need signals";

/** As `npx` does: the real server is a grandchild, under a launcher that passes no signal on. */
const behindLauncher = ({ command, args }) => ({
  command: "sh",
  args: ["-c", '"$@"; true', "sh", command, ...args],
});

describe("close()", { concurrency: true, skip }, () => {
  it("lets a well-behaved server leave on the end of stdin, unsignalled", async (t) => {
    const { client, stderr, pids } = await start(t, scripted("ignores-term"));
    await client.close();
    assert.match(stderr(), /stdin closed\n$/);
    assert.deepEqual(pids().map(isRunning), [false]);
  });

  for (const [where, wrap] of [
    ["child", (server) => server],
    ["grandchild", behindLauncher],
  ]) {
    it(`closes stdin, then sends SIGTERM, then SIGKILL to a ${where}`, async (t) => {
      const { client, stderr, pids } = await start(t, wrap(scripted("ignores-eof", "ignores-term")));
      await client.close();
      assert.match(stderr(), /stdin closed\ngot SIGTERM\n$/);
      assert.deepEqual(pids().map(isRunning), [false]);
    });
  }

  for (const detached of [false, true]) {
    it(`ends what a well-behaved server leaves behind${detached ? " in a group of its own" : ""}`, async (t) => {
      const { client } = await start(t, scripted());
      const pid = await call(client, "spawn", { detached });
      assert.ok(isRunning(pid));
      await client.close();
      assert.ok(!isRunning(pid));
    });
  }

  it("starts no new process when the client is reconnecting", async (t) => {
    const { client, pids } = await start(t, scripted("ignores-eof"));
    await failure(call(client, "die", { code: 1 }), "closed");
    await until(() => pids().length === 2);
    await client.close();
    assert.deepEqual(pids().map(isRunning), [false, false]);
  });

  it("ends a process whose transport was never started", async () => {
    const { factory, pids } = watched(scripted());
    const transport = await factory();
    await until(() => pids().length);
    await transport.close();
    assert.deepEqual(pids().map(isRunning), [false]);
  });
});

describe("without close()", { concurrency: true, skip }, () => {
  it("a grandchild that holds the pipes neither hides its parent's death nor outlives it", async (t) => {
    const { client } = await start(t, scripted());
    const pid = await call(client, "spawn");
    await failure(call(client, "die", { code: 5 }), "closed", /code 5/);
    assert.ok(!isRunning(pid));
  });

  it("a daemon that holds the pipes does not hide the death", async (t) => {
    const { client } = await start(t, scripted());
    const pid = await call(client, "spawn", { detached: true });
    t.after(() => isRunning(pid) && process.kill(pid, "SIGKILL"));
    await failure(call(client, "die", { code: 5 }), "closed", /code 5/);
  });

  it("a connect() that is aborted leaves no process", async () => {
    const { factory, pids } = watched(scripted("slow", "ignores-eof"));
    const controller = new AbortController();
    const outcome = rejection(connect(factory, { signal: controller.signal }));
    await until(() => pids().length);
    controller.abort("enough");
    assert.equal(await outcome, "enough");
    await until(() => !pids().some(isRunning));
  });

  for (const [ending, code, expected] of [
    ["exits", "process.exit(0)", [0, null]],
    ["is interrupted", "process.kill(process.pid, 'SIGINT')", [null, "SIGINT"]],
    ["is killed", "process.kill(process.pid, 'SIGKILL')", [null, "SIGKILL"]],
  ]) {
    it(`a stubborn server ends when the app ${ending}`, async () => {
      const { exit, pid } = await runApp(behindLauncher(scripted("ignores-eof", "ignores-term")), code);
      assert.deepEqual(exit, expected);
      await until(() => !isRunning(pid));
    });
  }
});

it("a closed client does not keep the app running", async () => {
  const { exit } = await runApp(scripted(), "await client.close()");
  assert.deepEqual(exit, [0, null]);
});

/** Runs an app that connects and then does `code`. Gives how the app ended, and its server's id. */
async function runApp(server, code) {
  const source = `
    import { writeSync } from "node:fs";
    import { connect } from "mcp-wasm-client";
    import { stdio } from "mcp-wasm-client/node";
    const client = await connect(stdio(${JSON.stringify(server)}));
    writeSync(1, (await client.callTool({ name: "about" })).content[0].text);
    ${code}`;
  const app = spawn(process.execPath, ["--input-type=module", "-e", source], {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "inherit"],
    timeout: 30_000,
  });
  const [{ pid }, exit] = await Promise.all([json(app.stdout), once(app, "exit")]);
  return { exit, pid };
}
