// Results and replies can be read. On a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Server } from "@modelcontextprotocol/server";
import { serveMcp } from "../../www/server/mcp.mjs";
import { PIXEL } from "./support/plain-server.mjs";
import {
  addServer,
  assertAccessible,
  button,
  callCard,
  explore,
  PHONE,
  reload,
  say,
  sees,
  serverCard,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { open, chatWith, origin: pageOrigin } = await useSite(PHONE);

async function withFiles(t) {
  let reads = 0;
  const inputSchema = { type: "object" };
  const results = {
    count: { content: [{ type: "text", text: "About seven" }], structuredContent: { count: "seven" } },
    scan: {
      content: [
        { type: "image", mimeType: "image/tiff", data: btoa("II*") },
        { type: "audio", mimeType: "audio/amr", data: btoa("#!AMR") },
        { type: "resource", resource: { uri: "file:///src/main.py", text: "print(1)" } },
        {
          type: "resource",
          resource: { uri: "file:///dot.png", mimeType: PIXEL.mimeType, blob: PIXEL.data },
        },
      ],
    },
  };
  const outputSchema = { type: "object", properties: { count: { type: "integer" } } };
  const handlers = {
    "tools/list": () => ({
      tools: [
        { name: "count", inputSchema, outputSchema },
        { name: "scan", inputSchema },
      ],
    }),
    "tools/call": ({ name }) => results[name],
    "resources/list": () => ({ resources: [{ name: "Visits", uri: "repo://visits" }] }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ name: "Source", uriTemplate: "repo://files{/path*}" }],
    }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: `Read ${++reads} of ${uri}` }] }),
  };
  function createServer() {
    const server = new Server(
      { name: "files", version: "1" },
      { capabilities: { tools: {}, resources: {} } },
    );
    for (const [method, handle] of Object.entries(handlers))
      server.setRequestHandler(method, ({ params }) => handle(params));
    return server;
  }
  const server = await serveMcp({ era: "modern", createServer, pageOrigin });
  t.after(server.stop);
  const page = await open(t);
  await addServer(page, "files", server.url);
  await sees(serverCard(page, "files"), "2 tools");
  return page;
}

test("a result that misses its schema is shown, files have names, and any can be had", async (t) => {
  const page = await withFiles(t);
  await explore(page, "Tools", /^count$/);
  await button(page, "Run").click();
  for (const text of ["About seven", /count.*integer/]) await sees(callCard(page, "count"), text);
  await explore(page, "Tools", "scan");
  await button(page, "Run").click();
  for (const name of ["image.tiff", "audio.amr"])
    await page.getByRole("link", { name: `Download ${name}` }).waitFor();
  assert.deepEqual(await page.locator(".file-name strong").allTextContents(), ["main.py", "dot.png"]);
  await assertAccessible(page);
});

test("Explore keeps what was read and filled in as one moves around, and a path is taken as a path", async (t) => {
  const page = await withFiles(t);
  await explore(page, "Resources", "Visits");
  await sees(page, "Read 1 of");
  await explore(page, "Resources", "Source");
  await page.getByLabel("path").fill("src/a b.ts");
  await button(page, "Read").click();
  await sees(page, "Read 2 of repo://files/src/a%20b.ts");
  await explore(page, "Prompts", "Explain simply");
  await page.getByLabel("topic").fill("tides");
  await button(page, "Get prompt").click();
  await sees(page, "Explain tides");
  for (const [kind, title, result] of [
    ["Resources", "Visits", "Read 1 of"],
    ["Resources", "Source", "Read 2 of"],
    ["Prompts", "Explain simply", "Explain tides"],
  ]) {
    await explore(page, kind, title);
    await sees(page, result);
  }
});

test("a reply keeps its long numbers, its blocks, its direction and its LaTeX", async (t) => {
  const inline = [String.raw`\(a_1 * b_2 * \{c\}\)`, String.raw`$x_i \, y_i$`];
  const display = "\\[\na \\\\ b\n=\n- c\n\\]\n";
  const blocks = [
    "First block.",
    `123456. Long\n\nשלום, world!\n\n${inline.join(" and ")} for $5 or *$6*\n${display}\nFinis`,
  ];
  const events = blocks.flatMap((text, index) => [
    { type: "content_block_start", index, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index, delta: { type: "text_delta", text } },
  ]);
  events.push({ type: "message_delta", delta: { stop_reason: "end_turn" }, usage: {} });
  const { page } = await chatWith(t, [{ events }], "anthropic");
  await say(page, "Go");
  await sees(page, "Finis");
  await turnEnded(page);
  const reply = page.locator(".markdown");
  assert.equal(await reply.locator("p").first().textContent(), "First block.");
  assert.deepEqual(await reply.locator("code, pre, em").allTextContents(), [...inline, "$6", display]);
  assert.ok(await reply.getByText("שלום").evaluate((line) => line.matches(":dir(rtl)")));
  const [room, needed] = await reply
    .locator("ol")
    .evaluate((list) => [
      getComputedStyle(list).paddingInlineStart,
      getComputedStyle(list.firstChild, "::marker").width,
    ]);
  assert.ok(Number.parseFloat(room) >= Number.parseFloat(needed), `${room} for ${needed}`);
});

test("a long conversation opens at its end, and the model and the user can both have all of it", async (t) => {
  const { page, sent } = await chatWith(t, [{ text: "Begun." }, { text: "Recalled." }]);
  await say(page, "Start");
  await sees(page, "Begun.");
  await turnEnded(page);
  await page.evaluate(async () => {
    const resultOf = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await resultOf(indexedDB.open("mcp-chat"));
    const store = database.transaction("conversations", "readwrite").objectStore("conversations");
    const stored = JSON.parse(await resultOf(store.get(history.state.conversation)));
    for (let number = 1; number <= 200; number++)
      stored.entries.push({ kind: "user", text: `Line ${number}`, appStates: [] });
    await resultOf(store.put(JSON.stringify(stored), history.state.conversation));
  });
  await reload(page);
  await say(page, "And?");
  await sees(page, "Recalled.");
  assert.match(sent(1), /Start.*Begun.*Line 200/);
  assert.equal(await page.getByText("Begun.").count(), 0);
  await button(page, "Show it from the start").click();
  await sees(page, "Begun.");
  assert.equal(await page.locator(".bubble").count(), 202);
});
