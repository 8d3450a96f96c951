// What servers offer a model beyond tools: instructions, resources and prompts. On a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { McpServer } from "@modelcontextprotocol/server";
import { serveMcp } from "../../www/server/mcp.mjs";
import { historyIn, PROVIDERS, serveModel } from "./support/models.mjs";
import { PIXEL } from "./support/plain-server.mjs";
import {
  addServer,
  answer,
  assertAccessible,
  button,
  chooseModel,
  explore,
  goTo,
  listed,
  PHONE,
  reload,
  say,
  sees,
  serverCard,
  storedOnce,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { chatWith, origin: pageOrigin } = await useSite(PHONE);

const text = (text, more) => ({ type: "text", text, ...more });
const FILLER = "all is well\n".repeat(20_000);

function createServer() {
  const server = new McpServer({ name: "notes", version: "1" }, { instructions: "Dates are in UTC." });
  server.registerTool("log", {}, () => ({
    content: [
      text(`${FILLER}the disk is full\n${FILLER}verdict: failed`),
      text("for your eyes", { annotations: { audience: ["user"] } }),
    ],
  }));
  server.registerResource("Plan", "notes://plan", {}, ({ href }) => ({
    contents: [{ uri: href, text: "Ship on Friday" }],
  }));
  server.registerPrompt("Critique", {}, () => ({
    messages: [
      { role: "user", content: PIXEL },
      { role: "assistant", content: text("I see a dot.") },
    ],
  }));
  return server;
}

async function withNotes(t, turns, provider) {
  const server = await serveMcp({ era: "modern", createServer, pageOrigin });
  t.after(server.stop);
  const chat = await chatWith(t, turns, provider);
  await addServer(chat.page, "notes", server.url);
  await sees(serverCard(chat.page, "notes"), "1 tool");
  return chat;
}

async function attachPrompt(page) {
  await explore(page, "Prompts", "Critique");
  await button(page, "Get prompt").click();
  await button(page, "Attach to the message").click();
}

for (const provider of PROVIDERS) {
  test(`${provider}: the model gets a server's instructions, and what the user attached before a reload`, async (t) => {
    const { page, model, sent } = await withNotes(t, [{ text: "Noted." }], provider);
    await goTo(page, "Chat");
    await button(page, "Attach a resource or a prompt").click();
    await page.locator(".entries").getByRole("button", { name: "Plan" }).click();
    await button(page, "Attach to the message").click();
    await attachPrompt(page);
    await storedOnce(page, "I see a dot.");
    await reload(page);
    await page.getByText("notes://plan from notes").click();
    await sees(page.locator(".composer"), "Ship on Friday");
    await assertAccessible(page);
    await say(page, "Well?");
    await sees(page, "Noted.");
    assert.match(sent(0), /Ship on Friday.*iVBOR.*I see a dot.*Well\?/);
    const said = historyIn(model.requests[0]).filter(({ role }) => role === "assistant" || role === "model");
    assert.match(JSON.stringify(said), /I see a dot/);
    const [request] = model.requests;
    const system = request.system ?? request.instructions ?? request.systemInstruction ?? request.messages[0];
    assert.match(JSON.stringify(system), /notes.*Dates are in UTC/);
    if (provider === "openai")
      assert.deepEqual(
        historyIn(request).map(({ role }) => role),
        ["system", "user", "assistant", "user"],
      );
    assert.equal(await page.locator(".transcript .attachment").count(), 2);
    assert.equal(await page.locator(".composer .attachment").count(), 0);
  });
}

test("a prompt can be sent alone, taken back, and given without an image that is refused", async (t) => {
  const turns = [
    { status: 401, text: "No" },
    { status: 400, text: "Images are not supported" },
    { text: "Blind." },
  ];
  const { page, sent } = await withNotes(t, turns);
  await attachPrompt(page);
  await button(page, "Send").click();
  await button(page, "Edit the message").click();
  await sees(page.locator(".composer"), "Critique from notes");
  await button(page, "Send").click();
  await sees(page, "Blind.");
  assert.deepEqual(
    [1, 2].map((index) => sent(index).includes(PIXEL.data)),
    [true, false],
  );
  await goTo(page, "History");
  await listed(page, "Critique").waitFor();
});

test("a model reads on in a long result, and a resource with approval; the next model gets no more", async (t) => {
  const readOn = (request) => {
    const [uri] = /result:[\w/-]+/.exec(request.messages.at(-1).content);
    return { calls: [["read_resource", { uri, find: "disk" }]] };
  };
  const readPlan = { calls: [["read_resource", { uri: "notes://plan", server: "notes" }]] };
  const { page, model } = await withNotes(t, [
    { calls: [["notes__log", {}]] },
    readOn,
    readPlan,
    { text: "Read." },
  ]);
  await say(page, "Why?");
  await answer(page, "log", "Allow once");
  await answer(page, "notes://plan", "Allow once");
  await sees(page, "Read.");
  await turnEnded(page);
  const [cut, found, plan] = model.requests.slice(1).map(({ messages }) => messages.at(-1).content);
  assert.ok(cut.length <= 50_000 && cut.includes("verdict: failed") && !cut.includes("disk"));
  assert.match(found, /the disk is full/);
  assert.match(plan, /Ship on Friday/);
  await sees(page, "for your eyes");

  const other = await serveModel(t, "anthropic", [{ text: "Caught up." }]);
  await chooseModel(page, other);
  await say(page, "And?");
  await sees(page, "Caught up.");
  const retold = JSON.stringify(other.requests[0].messages);
  assert.ok(retold.length < 75_000, `${retold.length} characters`);
  assert.match(retold, /verdict: failed.*the disk is full.*Ship on Friday/);
  assert.doesNotMatch(retold, /for your eyes/);
});
