import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  // Unlike `start`, it needs no shell, which would read the URL's ampersands.
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Opens the user's browser. The address is printed too, for a machine that has none. */
export function openBrowser(url: URL): void {
  console.error(`Sign in at ${url.href}`);
  const [command, ...args] = OPENERS[process.platform] ?? ["xdg-open"];
  const opener = spawn(command, [...args, url.href], { stdio: "ignore", detached: true });
  opener.on("error", () => {}).unref();
}
