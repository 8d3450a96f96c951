// The servers that run as programs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { ensurePythonSdk } from "../../../scripts/lib/toolchain.mjs";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const node = (script, ...args) => ({ command: process.execPath, args: [script, ...args] });
const installed = (name) => path(`../../../node_modules/@modelcontextprotocol/${name}/dist/index.js`);

export const workshopProgram = (revision) => node(path("../../servers/stdio.mjs"), revision);
export const scripted = (...habits) => node(path("../../servers/scripted.mjs"), ...habits);
export const everything = () => node(installed("server-everything"), "stdio");
export const filesystem = () => node(installed("server-filesystem"));
export const python = (mode) => ({
  command: ensurePythonSdk(),
  args: [path("../../servers/python_server.py"), mode],
});

export async function servePython() {
  const { command, args } = python("http");
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const [port] = await Promise.race([
    once(child.stdout, "data"),
    exited.then(() => Promise.reject(new Error("The Python server did not start."))),
  ]);
  return { origin: `http://127.0.0.1:${Number(port)}`, stop: () => child.kill("SIGKILL") && exited };
}
