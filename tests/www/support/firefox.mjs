// Firefox through WebDriver, since Playwright drives only a build of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ensureFirefox } from "../../../scripts/lib/toolchain.mjs";
import { openSession } from "../../packaging/support/webdriver.mjs";

const PATIENCE_MS = 60_000;

/** Runs in the page. The last match is the innermost, and that of the newest dialog. */
function findShown(selector, text) {
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) => [
      each,
      ...(each.shadowRoot ? within(each.shadowRoot) : []),
    ]);
  const nameOf = (each) =>
    // biome-ignore lint/performance/useDomNodeTextContent: only what is shown counts
    `${each.ariaLabel ?? ""} ${each.labels?.[0]?.textContent ?? ""} ${each.innerText ?? ""}`;
  return within(document).findLast(
    (each) => each.matches(selector) && each.checkVisibility() && new RegExp(text).test(nameOf(each).trim()),
  );
}

/** Tries `attempt` until it gives something. */
async function eventually(what, attempt) {
  let cause;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    try {
      const found = await attempt();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Gave up on ${what}`, { cause });
}

/** Each `text` is a pattern for an element's label or text. */
export async function openFirefox(t) {
  const binary = ensureFirefox();
  const driver = spawn("geckodriver", ["--host", "127.0.0.1", "--port", "0"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  let session;
  t.after(async () => {
    await session?.command("DELETE", "").catch(() => {});
    driver.kill();
  });
  const [address] = /127\.0\.0\.1:\d+/.exec((await once(driver.stdout, "data"))[0]);
  session = await openSession(`http://${address}`, { "moz:firefoxOptions": { binary, args: ["-headless"] } });
  t.diagnostic(`Firefox ${session.version}`);

  const post = (path, body = {}) => session.command("POST", path, body);
  const find = (selector, text = "") =>
    post("/execute/sync", { script: `return (${findShown})(...arguments)`, args: [selector, text] });
  const act = (selector, text, work) =>
    eventually(`${selector} with "${text}"`, async () => {
      const element = await find(selector, text);
      if (element) await work(`/element/${Object.values(element)[0]}`, element);
      return element;
    });
  const click = (selector, text) => act(selector, text, (path) => post(`${path}/click`));
  const windows = () => session.command("GET", "/window/handles");
  return {
    click,
    visit: (url) => post("/url", { url }),
    reload: () => post("/refresh"),
    resize: (width, height) => post("/window/rect", { width, height }),
    sees: (text, selector = "body") => act(selector, text, () => {}),
    press: (text) => click('button:enabled:not([aria-disabled="true"])', `^${text}`),
    fill: (label, text) =>
      act("input, textarea", label, (path) =>
        post(`${path}/clear`).then(() => post(`${path}/value`, { text })),
      ),
    enterFrame: () => act("iframe", "", (_, id) => post("/frame", { id })),
    leaveFrames: () => post("/frame", { id: null }),
    async inPopup(work) {
      const opener = await session.command("GET", "/window");
      const handle = await eventually("a popup", async () =>
        (await windows()).find((each) => each !== opener),
      );
      await post("/window", { handle });
      await work();
      await post("/window", { handle: opener });
    },
  };
}
