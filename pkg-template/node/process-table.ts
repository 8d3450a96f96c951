import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
}

/** The processes that are running on a POSIX system, or undefined if it does not say. Zombies have ended. */
export async function runningProcesses(): Promise<ProcessEntry[] | undefined> {
  // Small Linux images have no `ps`, and other systems have no /proc.
  const rows = await (process.platform === "linux" ? fromProc() : fromPs()).catch(() => undefined);
  const table = rows
    ?.map((row) => row.trim().split(/\s+/, 4))
    .filter(([, state]) => state !== undefined && !state.startsWith("Z"))
    .map(([pid, , parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
  // In a sandbox, /proc may be empty or show the ids of another namespace.
  return table?.some(({ pid, parent }) => pid === process.pid && parent === process.ppid) ? table : undefined;
}

async function fromProc(): Promise<string[]> {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        // The second field is the program's name in brackets, which may itself hold spaces and brackets.
        return readFileSync(`/proc/${pid}/stat`, "latin1").replace(/\(.*\)/s, "");
      } catch {
        return []; // It ended after the folder was listed.
      }
    });
}

function fromPs(): Promise<string[]> {
  const columns = ["pid=", "stat=", "ppid=", "pgid="].flatMap((column) => ["-o", column]);
  return new Promise((resolve, reject) => {
    execFile("/bin/ps", ["-A", ...columns], (error, text) =>
      error ? reject(error) : resolve(text.split("\n")),
    );
  });
}
