// An app's start in a fresh page, from importing a client to its first result.
import { setTimeout as sleep } from "node:timers/promises";

const SETTLE_MS = 500;
const SLOW_NETWORK = { offline: false, latency: 40, downloadThroughput: 9e6 / 8, uploadThroughput: 9e6 / 8 };

async function visitEarlier({ steps, bundle, url }) {
  const [{ earlierVisit }, client] = [await import(steps), await import(bundle)];
  return earlierVisit(client, client.authorized(url));
}

async function timeStart({ steps, bundle, url, signedIn, era, resume }) {
  const { firstResult } = await import(steps);
  const start = performance.now();
  const client = await import(bundle);
  await firstResult(client, (signedIn ? client.authorized : client.http)(url, resume), { era, resume });
  return performance.now() - start;
}

/** Milliseconds. With `signedIn`, another tab has signed in and connected before; `resumed` uses its snapshot. */
export async function startPage(stage, name, path, { throttled, signedIn, resumed, era }) {
  const signIns = async () => (await fetch(`${stage.origin}/sign-ins`)).json();
  const steps = await stage.script("steps");
  const bundle = await stage.script(signedIn ? "signed-in" : "basic", name);
  const app = { steps, bundle, url: stage.origin + path, signedIn, era };
  const context = await stage.newContext();
  try {
    if (signedIn) {
      const { page } = await stage.newPage(context);
      const snapshot = await page.evaluate(visitEarlier, app);
      if (resumed) app.resume = snapshot;
      await page.close();
    }
    const signInsBefore = await signIns();
    const { page, devtools } = await stage.newPage(context);
    await page.evaluate((steps) => import(steps).then(() => {}), steps);
    // A new page keeps both cores busy for a moment, which is no client's doing.
    await sleep(SETTLE_MS);
    if (throttled) {
      await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
      await devtools.send("Network.enable");
      await devtools.send("Network.emulateNetworkConditions", SLOW_NETWORK);
    }
    const elapsed = await page.evaluate(timeStart, app);
    if ((await signIns()) !== signInsBefore) throw new Error("it signed in again");
    return elapsed;
  } finally {
    await context.close();
  }
}
