// Browser-side functions handed to each case's run().

// Far below the client's timeout, so that a hang shows, and far above what a busy machine needs.
const PATIENCE_MS = 45_000;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const messageOf = (error) => String(error?.message ?? error).slice(0, 4000);

/** Never throws: gives { state: resolved | rejected | pending, value, kind, message, ms }. */
export async function attempt(promise, limitMs = PATIENCE_MS) {
  const start = performance.now();
  const outcome = await Promise.race([
    Promise.resolve(promise).then(
      (value) => ({ state: "resolved", value }),
      (error) => ({ state: "rejected", kind: error?.kind, message: messageOf(error) }),
    ),
    sleep(limitMs).then(() => ({ state: "pending" })),
  ]);
  return { ...outcome, ms: Math.round(performance.now() - start) };
}

/** Polls `condition` and says whether it came true within `limitMs`. */
export async function until(condition, limitMs = PATIENCE_MS) {
  const deadline = performance.now() + limitMs;
  while (!(await condition())) {
    if (performance.now() > deadline) return false;
    await sleep(50);
  }
  return true;
}

/** Goes to the page's own origin, so it never competes with the client for connections to the mock. */
export async function callNode(name, ...args) {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(args) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
