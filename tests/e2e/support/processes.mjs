// Watching the processes that stdio() starts.
import { readFileSync } from "node:fs";
import { connect } from "mcp-wasm-client";
import { stdio } from "mcp-wasm-client/node";

/** Returns a factory, the stderr of its processes so far, and the ids that scripted servers wrote there. */
export function watched(server) {
  let stderr = "";
  const onStderr = (text) => {
    stderr += text;
  };
  return {
    factory: stdio({ ...server, onStderr }),
    stderr: () => stderr,
    pids: () => [...stderr.matchAll(/pid (\d+)\n/g)].map(([, pid]) => Number(pid)),
  };
}

/** Connects a client that is closed when the test ends. */
export async function start(t, server, options) {
  const { factory, ...seen } = watched(server);
  const client = await connect(factory, options);
  t.after(() => client.close());
  return { client, ...seen };
}

/** A zombie has ended, though in a container nothing may come to reap it. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
