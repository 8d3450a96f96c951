// A small legacy stdio server that starts quickly and has the habits of local processes.
// `node scripted.mjs HABIT...`; it writes `pid N` to stderr first.
import { spawn } from "node:child_process";
import { closeSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

const habits = new Set(process.argv.slice(2));
const write = (stream, text) => new Promise((resolve) => stream.write(text, resolve));
const send = (message) => write(process.stdout, `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const json = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const STAY = "setInterval(() => {}, 1000); process.on('SIGTERM', () => {}); process.send('ready');";

if (habits.has("ignores-eof")) setInterval(() => {}, 1000);
if (habits.has("ignores-term")) process.on("SIGTERM", () => writeSync(2, "got SIGTERM\n"));
writeSync(2, `pid ${process.pid}\n`);
if (habits.has("slow")) await pause(4000);
if (habits.has("chatty")) console.log("Server listening on stdio");

const TOOLS = {
  about: () => json({ pid: process.pid, argv: process.argv.slice(2), env: process.env, cwd: process.cwd() }),
  seen: () => json(seen),
  repeat: ({ text, times }) => ({ content: [{ type: "text", text: text.repeat(times) }] }),
  print: ({ stream, text, times = 1 }) => write(process[stream], text.repeat(times)).then(() => json(null)),
  async die({ code, signal, stderr = "", unfinishedReply }, id) {
    await write(process.stderr, stderr);
    if (unfinishedReply)
      await write(process.stdout, JSON.stringify({ jsonrpc: "2.0", id, result: json("bye") }));
    if (signal) process.kill(process.pid, signal);
    else process.exit(code);
  },
  async "close-pipe"({ fd }) {
    setInterval(() => {}, 1000);
    if (fd === 0) process.stdin.destroy();
    closeSync(fd);
    return fd === 0 ? json(null) : new Promise(() => {});
  },
  /** Starts a process that shares this one's pipes and ignores SIGTERM. */
  async spawn({ detached }) {
    const child = spawn(process.execPath, ["-e", STAY], { detached, stdio: ["ignore", 1, 2, "ipc"] });
    await new Promise((resolve) => child.once("message", resolve));
    child.disconnect();
    child.unref();
    return json(child.pid);
  },
};

const seen = [];
const input = createInterface({ input: process.stdin });
input.on("close", () => writeSync(2, "stdin closed\n"));
input.on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  seen.push(method ?? line);
  if (id === undefined || !method) return;
  if (method === "initialize") {
    const serverInfo = { name: "scripted", version: "1" };
    return send({ id, result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo } });
  }
  if (method === "tools/list") {
    const tools = Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: "object" } }));
    return send({ id, result: { tools } });
  }
  if (method === "tools/call") {
    const result = await TOOLS[params.name](params.arguments ?? {}, id);
    return result && send({ id, result });
  }
  if (method === "ping") return send({ id, result: {} });
  if (habits.has("exits-on-probe")) process.exit(1);
  if (!habits.has("ignores-probe")) send({ id, error: { code: -32601, message: "Method not found" } });
});
