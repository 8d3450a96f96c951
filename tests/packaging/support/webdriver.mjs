// As much of WebDriver as it takes to open a page and read its outcome.
import { setTimeout as pause } from "node:timers/promises";

/** Starts a browser. `command` takes paths within its session. */
export async function openSession(driver, capabilities) {
  async function send(method, path, body) {
    const response = await fetch(`${driver}/session${path}`, {
      method,
      headers: { "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  const session = await send("POST", "", { capabilities: { alwaysMatch: capabilities } });
  const command = (method, path, body) => send(method, `/${session.sessionId}${path}`, body);
  return { command, version: session.capabilities.browserVersion };
}

export async function visitWithDriver(driver, capabilities, url) {
  const { command, version } = await openSession(driver, capabilities);
  try {
    await command("POST", "/url", { url });
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await pause(100)) {
      const outcome = await command("POST", "/execute/sync", {
        script: "return window.outcome",
        args: [],
      });
      if (outcome) return { outcome, version };
    }
    throw new Error(`${url} gave no outcome`);
  } finally {
    await command("DELETE", "");
  }
}
