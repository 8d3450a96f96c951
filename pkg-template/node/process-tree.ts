import { type ChildProcess, spawn } from "node:child_process";
import { WINDOWS } from "./environment.js";
import { runningProcesses } from "./process-table.js";

const TERMINATE_GRACE_MS = 1000;
const POLL_MS = 15;

/** A process and whatever it has started. */
export interface ProcessTree {
  /** Notes the descendants, while their parents are still there to show whose they are. */
  survey(): Promise<unknown>;
  /** Resolves once all of them have ended. */
  end(): Promise<void>;
}

export const processTree = (root: ChildProcess): ProcessTree =>
  WINDOWS ? windowsTree(root) : posixTree(root.pid as number);

const finished = (child: ChildProcess) =>
  new Promise<void>((resolve) => child.on("exit", () => resolve()).on("error", () => resolve()));

/** Windows has no process groups or signals. It ends the root by itself if this process dies. */
function windowsTree(root: ChildProcess): ProcessTree {
  return {
    survey: async () => {},
    async end() {
      // The id of a process that has exited may already be another's.
      if (root.exitCode !== null || root.signalCode !== null) return;
      const taskkill = `${process.env.SYSTEMROOT}\\System32\\taskkill.exe`;
      await finished(
        spawn(taskkill, ["/pid", `${root.pid}`, "/t", "/f"], { stdio: "ignore", windowsHide: true }),
      );
      root.kill();
    },
  };
}

function posixTree(root: number): ProcessTree {
  let groups = new Set([root]);
  const dismissWatchdog = watchdog(root);

  /** Keeps the groups that still have a member, and adds those that descendants have made for themselves. */
  async function survey(): Promise<boolean> {
    groups = new Set([...groups].filter((group) => signal(group, 0)));
    const table = groups.size > 0 && (await runningProcesses());
    if (table) {
      const members = new Set(table.filter(({ group }) => groups.has(group)));
      for (const member of members) {
        for (const entry of table) if (entry.parent === member.pid) members.add(entry);
      }
      groups = new Set([...members].map(({ group }) => group));
    }
    return groups.size > 0;
  }

  async function end(): Promise<void> {
    for (const name of ["SIGTERM", "SIGKILL"] as const) {
      if (!(await survey())) break;
      for (const group of groups) signal(group, name);
      const deadline = performance.now() + TERMINATE_GRACE_MS;
      do await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      while ((await survey()) && performance.now() < deadline);
    }
    await dismissWatchdog();
  }

  return { survey, end };
}

/** Whether the group had anyone to receive it. */
function signal(group: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, name);
  } catch {
    return false;
  }
}

// `read` returns when this process is gone. The server, whose stdin closed too, first gets a moment to leave.
const WATCHDOG = 'read _; sleep 0.5; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';

/**
 * Ends the group if this process dies first. An exit hook would miss Ctrl-C, a crash and SIGKILL, and a signal
 * handler would change how the app itself exits. Returns the function that calls it off.
 */
function watchdog(group: number): () => Promise<void> {
  const shell = spawn("/bin/sh", ["-c", WATCHDOG, `${group}`], {
    cwd: "/",
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const gone = finished(shell);
  return () => {
    if (shell.pid !== undefined) shell.kill("SIGKILL");
    return gone;
  };
}
