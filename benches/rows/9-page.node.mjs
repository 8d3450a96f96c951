// The chat page, as `npm start` serves it, with a stored conversation open.
import { expect } from "../workloads.mjs";

const TYPED = "And last week?";

/** A question, a call with its result, and an answer in Markdown. */
function exchange(number) {
  const rows = Array.from({ length: 3 + (number % 5) }, (_, row) => [`order ${number}-${row}`, number * row]);
  const state = {
    id: `call_${number}`,
    name: "shop__orders",
    server: "shop",
    tool: { name: "orders", inputSchema: { type: "object" } },
    arguments: { day: number },
    status: "done",
    outcome: "ok",
    result: { content: [{ type: "text", text: JSON.stringify(rows) }] },
  };
  const answer = [
    `On day ${number} there were **${rows.length} orders**. ${"Each was paid, packed and sent on time. ".repeat(5)}`,
    ["| Order | Total |", "| --- | --- |", ...rows.map((row) => `| ${row.join(" | ")} |`)].join("\n"),
    `- The first is \`${rows[0][0]}\`.\n- That is all for day ${number}.`,
  ].join("\n\n");
  return [
    { kind: "user", text: `What was ordered on day ${number}?`, appStates: [] },
    { kind: "reply", text: "", ending: "complete", calls: [{ state, sent: true, elapsed: 12 }] },
    { kind: "reply", text: answer, ending: "complete", calls: [] },
  ];
}

/** Runs in the page. Makes `text` the conversation that a reload opens. */
async function store(text) {
  const opening = indexedDB.open("mcp-chat");
  await new Promise((resolve) => opening.addEventListener("success", resolve));
  const transaction = opening.result.transaction(["summaries", "conversations"], "readwrite");
  transaction.objectStore("summaries").put({ id: "long", title: "Orders", updated: 1, writer: "" }, "long");
  transaction.objectStore("conversations").put(text, "long");
  await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  history.replaceState({ conversation: "long" }, "");
}

/** Runs in the page. `painted` is the time at which the first frame with the message box was done. */
function watchFirstPaint() {
  globalThis.painted = new Promise((resolve) => {
    const check = () =>
      document.querySelector("textarea")
        ? setTimeout(() => resolve(performance.now()))
        : requestAnimationFrame(check);
    requestAnimationFrame(check);
  });
}

/** `sample` gets the page with `size` exchanges open. */
const onPage = (sample) => ({
  unit: "ms",
  warmUps: 1,
  rounds: 5,
  async open(stage, { size }) {
    const { startSite } = await import("../../www/server/site.mjs");
    const [site, { page, devtools }] = await Promise.all([startSite(), stage.newPage()]);
    await page.addInitScript(watchFirstPaint);
    await page.goto(site.origin);
    await page.evaluate(() => painted);
    if (size > 0) {
      const entries = Array.from({ length: size }, (_, index) => exchange(index + 1)).flat();
      await page.evaluate(store, JSON.stringify({ prefix: "", revision: 0, firstTold: 0, entries }));
      await page.reload();
      await page
        .locator(".markdown li")
        .last()
        .filter({ hasText: `day ${size}.` })
        .waitFor();
    }
    return { sample: () => sample(page, devtools), close: () => page.close().finally(site.stop) };
  },
});

const firstPaint = onPage(async (page) => {
  await page.reload();
  return page.evaluate(() => painted);
});

/** The main thread's time, since the time to the next frame is mostly a wait for the display. */
const keystroke = onPage(async (page, devtools) => {
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function busyMs() {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  }
  // Not a locator, which would search the whole page on the thread that is timed.
  const takeTyped = () =>
    page.evaluate(() => {
      const box = document.querySelector("textarea");
      box.select();
      return box.value;
    });
  await takeTyped();
  const before = await busyMs();
  for (const key of TYPED) {
    await page.keyboard.type(key);
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const spent = (await busyMs()) - before;
  expect(await takeTyped(), TYPED);
  return spent / TYPED.length;
});

const sizes = (id, what, measure) => [
  { id, title: `Chat page: ${what}, with 100 exchanges open`, size: 100, measure },
  {
    id: `${id}-x10`,
    title: `Chat page: ${what}, with 1,000 exchanges open`,
    size: 1000,
    measure,
    tenTimes: id,
  },
];

export const rows = [
  { id: "page-empty", title: "Chat page: first paint, with a new chat", size: 0, measure: firstPaint },
  ...sizes("page-paint", "first paint", firstPaint),
  ...sizes("page-typing", "one key typed", keystroke),
].map((row) => ({ ...row, section: "page", without: ["floor", "official", "sdk", "ai-sdk"] }));
