// stdio(): starting a process, reading it, and hearing of its death.
import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, it } from "node:test";
import { inspect } from "node:util";
import { connect, McpError } from "mcp-wasm-client";
import { stdio } from "mcp-wasm-client/node";
import { MODERN } from "../servers/revisions.mjs";
import { call, collect, failure, textOf, until } from "./support/helpers.mjs";
import { start } from "./support/processes.mjs";
import { scripted, workshopProgram } from "./support/programs.mjs";

describe("starting", () => {
  it("gives the child a small safe environment and `env`", async (t) => {
    process.env.HOST_SECRET = "hunter2";
    const { client } = await start(t, {
      ...scripted(),
      env: { API_KEY: "k", HOME: "/elsewhere", PATH: undefined },
    });
    const { env } = await call(client, "about");
    assert.deepEqual([env.API_KEY, env.HOME, env.PATH], ["k", "/elsewhere", process.env.PATH]);
    assert.equal(env.HOST_SECRET, undefined);
  });

  it("passes arguments as they are written, and runs in `cwd`", async (t) => {
    const args = ["a b", "$(echo no)", "; echo no", '"', "%PATH%", "*", "", "日本語"];
    const { client } = await start(t, { ...scripted(...args), cwd: tmpdir() });
    const { argv, cwd } = await call(client, "about");
    assert.deepEqual([argv, cwd], [args, realpathSync(tmpdir())]);
  });

  it("warns of an option that it does not know", async (t) => {
    const warnings = [];
    await start(
      t,
      { ...scripted(), stderr: "inherit" },
      { on: { warning: (error) => warnings.push(error) } },
    );
    assert.deepEqual(
      warnings.map(({ kind }) => kind),
      ["usage"],
    );
    assert.match(warnings[0].message, /option stderr is not known.*onStderr/);
  });

  for (const [what, server, pattern] of [
    ["a missing command", { command: "no-such-mcp-server" }, /"no-such-mcp-server".*not found/],
    ["arguments inside `command`", { command: "node server.js" }, /put its arguments in `args`/],
    ["a PATH without the command", { command: "node", env: { PATH: "/nowhere" } }, /`env.PATH` replaces/],
    ["a missing folder", { ...scripted(), cwd: "/no/such/folder" }, /`cwd`, "\/no\/such\/folder"/],
    ["a file as the folder", { ...scripted(), cwd: process.execPath }, /`cwd`/],
    ["a file that is not executable", { command: scripted().args[0] }, /permission denied/],
  ]) {
    it(`names ${what}, without showing the arguments`, async () => {
      const error = await failure(connect(stdio({ ...server, args: ["--key=hunter2"] })), "closed", pattern);
      assert.doesNotMatch(inspect(error), /hunter2/);
    });
  }

  it("reports a process that dies before it answers, with its stderr", async () => {
    const args = ["-e", "console.error('GITHUB_TOKEN is not set'); process.exit(3)"];
    await failure(
      connect(stdio({ command: process.execPath, args })),
      "closed",
      /code 3/,
      /GITHUB_TOKEN is not set/,
    );
  });

  it("refuses wrong arguments", () => {
    const wrong = [
      { command: "" },
      { command: ["node"] },
      { args: "a b" },
      { args: [1] },
      { args: ["\0"] },
      { env: ["A=b"] },
      { env: new Map() },
      { env: { A: 1 } },
      { env: { "A=b": "" } },
      { cwd: 1 },
      { onStderr: "inherit" },
    ];
    for (const server of [undefined, null, "node", ...wrong.map((part) => ({ command: "node", ...part }))]) {
      assert.throws(
        () => stdio(server),
        (error) => error instanceof McpError && error.kind === "usage",
        inspect(server),
      );
    }
  });
});

describe("finding an old server's era", { concurrency: true }, () => {
  for (const [habit, runs] of [
    ["answers-probe", 1],
    ["exits-on-probe", 2],
    ["ignores-probe", 1],
    ["slow", 1],
  ]) {
    it(habit, async (t) => {
      const { client, pids } = await start(t, scripted(habit));
      assert.equal(client.protocolVersion, "2025-06-18");
      assert.equal((await call(client, "seen")).filter((method) => method === "initialize").length, 1);
      await until(() => pids().length >= runs);
      assert.equal(pids().length, runs);
    });
  }

  it("finds a modern server that is slow to start", async (t) => {
    const { command, args } = workshopProgram(MODERN);
    const delay = "data:text/javascript,await new Promise((resolve) => setTimeout(resolve, 4000))";
    const { client } = await start(t, { command, args: ["--import", delay, ...args] });
    assert.equal(client.protocolVersion, MODERN);
    assert.deepEqual(await call(client, "echo", { a: 1 }), { a: 1 });
  });
});

describe("output", () => {
  it("skips log lines on stdout with a warning, and never answers them", async (t) => {
    const { client } = await start(t, scripted("chatty"));
    const warnings = collect(client, "warning");
    const text = 'INFO ready\r\n\n{"level":30,"id":7,"method":"GET","msg":"request"}\n[1, 2]\n42\n{broken\n';
    await call(client, "print", { stream: "stdout", text });
    const said = warnings.map(({ message }) => message).join("\n");
    assert.match(said, /Server listening on stdio/);
    assert.match(said, /INFO ready/);
    const answers = (await call(client, "seen")).filter((entry) => entry.startsWith("{"));
    assert.deepEqual(answers, []);
  });

  it("drains a flood on stderr that nobody listens to, and keeps its tail", async (t) => {
    const client = await connect(stdio(scripted()));
    t.after(() => client.close());
    await call(client, "print", { stream: "stderr", text: "noise\n", times: 3_000_000 });
    const error = await failure(
      call(client, "die", { code: 1, stderr: "the last words" }),
      "closed",
      /the last words/,
    );
    assert.ok(error.message.length < 5000);
  });

  it("gives onStderr whole characters", async (t) => {
    const { client, stderr } = await start(t, scripted());
    await call(client, "print", { stream: "stderr", text: "日🎨", times: 100_000 });
    await until(() => stderr().endsWith(`\n${"日🎨".repeat(100_000)}`));
  });

  it("turns an exception from onStderr into a warning", async (t) => {
    const onStderr = (text) => {
      if (text.includes("later")) return Promise.reject(new Error("rejected"));
      if (text.includes("now")) throw new Error("thrown");
    };
    const client = await connect(stdio({ ...scripted(), onStderr }));
    t.after(() => client.close());
    const warnings = collect(client, "warning");
    for (const [index, text] of ["now", "later"].entries()) {
      await call(client, "print", { stream: "stderr", text });
      assert.match((await until(() => warnings[index])).message, /onStderr/);
    }
  });

  it("reads a 10 MB message", async (t) => {
    const { client } = await start(t, scripted());
    const result = await client.callTool({ name: "repeat", arguments: { text: "é日🎨a", times: 1_000_000 } });
    assert.ok(textOf(result) === "é日🎨a".repeat(1_000_000));
  });

  it("holds messages to limits.maxMessageBytes, and stays usable", async (t) => {
    const { client } = await start(t, scripted(), { limits: { maxMessageBytes: 100_000 } });
    await failure(
      client.callTool({ name: "repeat", arguments: { text: "a", times: 200_000 } }),
      "limit",
      /maxMessageBytes/,
    );
    await client.ping();
  });
});

describe("a process that dies", () => {
  it("fails the call with the exit code or the signal, and is started again", async (t) => {
    const { client, pids } = await start(t, scripted());
    await failure(call(client, "die", { code: 7, stderr: "disk full" }), "closed", /code 7/, /disk full/);
    await failure(call(client, "die", { signal: "SIGKILL" }), "closed", /SIGKILL/);
    const { pid } = await call(client, "about");
    await until(() => pids().includes(pid));
    assert.equal(pids().length, 3);
  });

  it("has its last output delivered, even without a newline", async (t) => {
    const { client } = await start(t, scripted());
    assert.equal(await call(client, "die", { code: 0, unfinishedReply: true }), "bye");
  });

  it("survives dying in the middle of a large write", async (t) => {
    const { client } = await start(t, scripted());
    const dying = failure(call(client, "die", { code: 2 }), "closed", /code 2/);
    await Promise.all([
      dying,
      failure(call(client, "about", { text: "a".repeat(20_000_000) }), "closed", /code 2/),
    ]);
  });
});

describe("a process that closes a pipe and stays", { concurrency: true }, () => {
  it("stdout", async (t) => {
    const { client } = await start(t, scripted());
    await failure(call(client, "close-pipe", { fd: 1 }), "closed", /closed its stdout/);
  });

  it("stdin", async (t) => {
    const { client } = await start(t, scripted());
    await call(client, "close-pipe", { fd: 0 });
    await failure(call(client, "about"), "closed", /closed its stdin/);
  });
});
