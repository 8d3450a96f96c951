// A task that is running at a reload goes on in its card. On a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { serveMcp } from "../../www/server/mcp.mjs";
import { LAST_LEGACY, MODERN } from "../servers/revisions.mjs";
import { jobs } from "../servers/tasks.mjs";
import {
  addServer,
  button,
  callCard,
  explore,
  PHONE,
  reload,
  say,
  sees,
  serverCard,
  storedOnce,
  useSite,
} from "./support/site.mjs";

const { open, chatWith, origin: pageOrigin } = await useSite(PHONE);

/** Adds a server whose `job` lasts until `finish()`. `sent(method)` has the page's requests to it. */
async function addJobs(t, page, era) {
  const server = await serveMcp({
    era,
    createServer: jobs(era === "modern" ? MODERN : LAST_LEGACY),
    pageOrigin,
  });
  t.after(server.stop);
  const requests = [];
  page.on("request", (request) => request.url() === server.url && requests.push(request.postDataJSON()));
  const sent = (method) => requests.filter((request) => request?.method === method);
  await addServer(page, "jobs", server.url);
  await sees(serverCard(page, "jobs"), /\d tools/);
  async function finish(text) {
    const client = await connect(server.url);
    const [{ params }] = sent("tasks/get");
    const result = { content: [{ type: "text", text }] };
    await client.callTool({ name: "finish", arguments: { taskId: params.taskId, result } });
    await client.close();
  }
  return { sent, finish };
}

const polled = (page) => page.waitForRequest((request) => request.postData()?.includes("tasks/get"));

for (const era of ["modern", "legacy"]) {
  test(`${era}: a model's task goes on after two reloads, runs once, and the model gets its result`, async (t) => {
    const turns = [{ calls: [["jobs__job", { pollMs: 200 }]] }, { text: "All done." }];
    const { page, sent: told } = await chatWith(t, turns);
    const { sent, finish } = await addJobs(t, page, era);
    await say(page, "Work");
    await button(page, "Allow once").click();
    for (const _ of [1, 2]) {
      await polled(page);
      await storedOnce(page, "taskId");
      await reload(page);
      await sees(callCard(page, "job"), "Running");
    }
    await finish("report 77");
    await sees(callCard(page, "job"), "report 77");
    await button(page, "Continue").click();
    await sees(page, "All done.");
    assert.match(told(1), /It ran.*report 77/);
    assert.equal(sent("tools/call").length, 1);
    assert.equal(sent("initialize").length, era === "legacy" ? 1 : 0);
  });

  test(`${era}: Explore's task goes on after a reload, and Stop then cancels it at its server`, async (t) => {
    const page = await open(t);
    const { sent } = await addJobs(t, page, era);
    await explore(page, "Tools", /^job$/);
    await Promise.all([polled(page), button(page, "Run").click()]);
    await reload(page);
    await polled(page);
    await explore(page, "Tools", /^job$/);
    const cancelled = page.waitForRequest((request) => request.postData()?.includes("tasks/cancel"));
    await button(callCard(page, "job"), "Stop").click();
    await cancelled;
    await sees(callCard(page, "job"), "Stopped");
    assert.equal(sent("tools/call").length, 1);
  });
}
