// As much of WebDriver as it takes to open a page and read its outcome.
import { setTimeout as pause } from "node:timers/promises";

export async function visitWithDriver(driver, capabilities, url) {
  async function command(method, path, body) {
    const response = await fetch(`${driver}/session${path}`, {
      method,
      headers: { "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  const session = await command("POST", "", { capabilities: { alwaysMatch: capabilities } });
  const path = `/${session.sessionId}`;
  try {
    await command("POST", `${path}/url`, { url });
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await pause(100)) {
      const outcome = await command("POST", `${path}/execute/sync`, {
        script: "return window.outcome",
        args: [],
      });
      if (outcome) return { outcome, version: session.capabilities.browserVersion };
    }
    throw new Error(`${url} gave no outcome`);
  } finally {
    await command("DELETE", path);
  }
}
