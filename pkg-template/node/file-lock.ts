// A lock across processes: a folder that holds one file, named for its holder. Since no two holders have the
// same name, removing a dead holder's file can never release a lock that someone else has taken meanwhile.
import { mkdir, readdir, rename, rm, rmdir, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const POLL_MS = 25;
const HEARTBEAT_MS = 2000;
/** A holder that has not touched its file for this long is taken for dead. */
const STALE_MS = 30_000;

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

const thisHost = (): string => encodeURIComponent(hostname());

function hasExited(holder: string): boolean {
  const [host, pid] = holder.split("+");
  if (host !== thisHost()) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

async function release(lock: string, holder: string): Promise<void> {
  await rm(join(lock, holder), { force: true });
  // It stays if the next holder is in it already.
  await rmdir(lock).catch(() => {});
}

/** Whoever holds `lock` may release it at any moment, so what has vanished is no error. */
async function releaseIfDead(lock: string): Promise<void> {
  const [holder] = await readdir(lock).catch(() => []);
  if (!holder) return rmdir(lock).catch(() => {});
  const touched = await stat(join(lock, holder)).catch(() => undefined);
  const isSilent = touched && Date.now() - touched.mtimeMs > STALE_MS;
  if (isSilent || hasExited(holder)) await release(lock, holder);
}

/** Renaming a folder fails if the target has anything in it. */
async function tryToTake(lock: string, holder: string): Promise<boolean> {
  const draft = `${lock}.${crypto.randomUUID()}`;
  await mkdir(draft, { mode: 0o700 });
  try {
    await writeFile(join(draft, holder), "", { mode: 0o600 });
    await rename(draft, lock);
    return true;
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    const taken = process.platform === "win32" ? ["EPERM"] : ["ENOTEMPTY", "EEXIST"];
    if (!taken.includes(codeOf(error) ?? "")) throw error;
    return false;
  }
}

/** Runs `work` while no one else holds the path `lock`. */
export async function withFileLock(lock: string, work: () => Promise<void>): Promise<void> {
  const holder = `${thisHost()}+${process.pid}+${crypto.randomUUID()}`;
  while (!(await tryToTake(lock, holder))) {
    await releaseIfDead(lock);
    await pause(POLL_MS);
  }
  const touch = () => utimes(join(lock, holder), new Date(), new Date()).catch(() => {});
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await release(lock, holder);
  }
}
