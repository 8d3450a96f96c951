// Explore: lists, forms, completions, prompts and resources.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { McpServer } from "@modelcontextprotocol/server";
import { serveMcp } from "../../www/server/mcp.mjs";
import {
  addServer,
  assertAccessible,
  button,
  explore,
  messageBox,
  reload,
  sees,
  serverCard,
  storedOnce,
  useSite,
} from "./support/site.mjs";

const { open, origin } = await useSite();

const base64 = (bytes) => Buffer.from(bytes).toString("base64");
const FILES = {
  "file:///docs/Q1%20report.pdf?v=2": { name: "Report", mimeType: "application/pdf", blob: base64("%PDF") },
  "shop://export/orders": { name: "Orders", mimeType: "text/csv", blob: base64("city\nZürich") },
  "shop://deploy": { name: "Deploy", mimeType: "application/x-sh", blob: base64("make") },
  "shop://raw/..%2Fa%E2%80%AEb": { name: "Raw", blob: base64([0, 1, 2]) },
};
const BRIEFING = [
  { type: "text", text: "Review this." },
  { type: "resource", resource: { uri: "file:///main.py", text: "print(1)" } },
  {
    type: "resource",
    resource: { uri: "file:///notes.txt", mimeType: "text/plain", blob: base64("Be kind é") },
  },
  { type: "resource", resource: { uri: "file:///a.zip", mimeType: "application/zip", blob: base64("PK") } },
  { type: "resource_link", uri: "shop://export/orders", name: "Linked orders" },
];
const CITIES = { Norway: ["Oslo", "Bergen"], Italy: ["Rome"] };

/** The page with a server "shop". `state.broken` names the methods that fail. */
async function withShop(t, broken = []) {
  const state = { broken, runs: 0, reads: 0, completions: [] };
  const tool = (name) => ({
    name,
    inputSchema: { type: "object", properties: { note: { type: "string" }, order: { type: "integer" } } },
  });
  const handlers = {
    "tools/list": () => ({ tools: [tool("restock"), tool("refund")] }),
    "tools/call": () => ({ content: [{ type: "text", text: `Run ${++state.runs}` }] }),
    "resources/list": () => ({
      resources: Object.entries({ ...FILES, "shop://visits": { name: "Visits" } }).map(([uri, { name }]) => ({
        uri,
        name,
      })),
    }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ name: "Branch", uriTemplate: "shop://{country}/{city}" }],
    }),
    "resources/read": ({ uri }) => ({
      contents: [{ uri, ...(FILES[uri] ?? { text: `Read ${++state.reads} of ${uri}` }) }],
      ttlMs: 600_000,
      cacheScope: "public",
    }),
    "prompts/list": () => ({ prompts: [{ name: "Briefing", arguments: [{ name: "country" }] }] }),
    "prompts/get": () => ({ messages: BRIEFING.map((content) => ({ role: "user", content })) }),
    "completion/complete": ({ ref, argument, context }) => {
      state.completions.push(ref);
      const values = argument.name === "city" ? CITIES[context.arguments.country] : Object.keys(CITIES);
      return { completion: { values: values.filter((value) => value.startsWith(argument.value)) } };
    },
  };
  function createServer() {
    const capabilities = { tools: {}, resources: {}, prompts: {}, completions: {} };
    const mcp = new McpServer({ name: "shop", version: "1" }, { capabilities });
    for (const [method, handle] of Object.entries(handlers)) {
      mcp.server.setRequestHandler(method, ({ params }) => {
        if (state.broken.includes(method)) throw new Error("The database is locked.");
        return handle(params);
      });
    }
    return mcp;
  }
  const server = await serveMcp({ era: "modern", createServer, pageOrigin: origin });
  t.after(server.stop);
  const page = await open(t);
  await addServer(page, "shop", server.url);
  await sees(serverCard(page, "shop"), /2 tools|locked/);
  return { page, state };
}

const suggestion = (page, name) => page.getByRole("option", { name, exact: true });

test("prompt arguments and template variables are completed, each in the light of the others", async (t) => {
  const { page, state } = await withShop(t);
  await explore(page, "Prompts", "Briefing");
  await page.getByLabel("country").fill("I");
  await suggestion(page, "Italy").click();
  assert.equal(await page.getByLabel("country").inputValue(), "Italy");
  assert.deepEqual(state.completions[0], { type: "ref/prompt", name: "Briefing" });

  await explore(page, "Resources", "Branch");
  await page.getByLabel("country").fill("Norway");
  await page.getByLabel("city").focus();
  await suggestion(page, "Bergen").waitFor();
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await assertAccessible(page);
  assert.deepEqual(state.completions.at(-1), { type: "ref/resource", uri: "shop://{country}/{city}" });
  state.broken = ["completion/complete"];
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  await sees(page, "Read 1 of shop://Norway/Bergen");
  assert.equal(await page.getByRole("option").count(), 0);
});

test("a list that failed says so beside those that did not, and can be tried again", async (t) => {
  const { page, state } = await withShop(t, ["tools/list", "resources/list"]);
  const entries = page.locator(".entries");
  await button(page, "Explore").click();
  await sees(entries, /Nothing is listed from "shop".*database is locked/);
  state.broken = ["resources/list"];
  await button(entries, "Try again").click();
  await sees(entries, "restock");

  await button(page, "Resources").click();
  await sees(entries, /The resources of "shop" could not be listed.*database is locked/);
  for (const name of ["Branch", "README"]) await sees(entries, name);
  state.broken = [];
  await button(entries, "Try again").click();
  await sees(entries, "Visits");
  assert.equal(await entries.getByRole("alert").count(), 0);
});

test("a lazy server starts when its resources or prompts are looked for, and not before", async (t) => {
  const { page } = await withShop(t);
  await storedOnce(page, "restock");
  await page.evaluate(() => {
    const settings = JSON.parse(localStorage.getItem("mcp-chat"));
    settings.servers[0][1].lazy = true;
    localStorage.setItem("mcp-chat", JSON.stringify(settings));
  });
  for (const [kind, entry] of [
    ["Resources", "Visits"],
    ["Prompts", "Briefing"],
  ]) {
    await reload(page);
    await explore(page, "Tools", "restock");
    await sees(serverCard(page, "shop"), "Starts when needed");
    await button(page, kind).click();
    await sees(page, entry);
  }
});

test("a half-filled form outlasts a look at others, and a double click on Run runs once", async (t) => {
  const { page, state } = await withShop(t);
  await explore(page, "Tools", "restock");
  await page.getByLabel("note").fill("half");
  await explore(page, "Tools", "refund");
  await page.getByRole("heading", { name: "refund" }).waitFor();
  assert.equal(await page.getByLabel("note").inputValue(), "");
  await explore(page, "Prompts", "Briefing");
  await explore(page, "Tools", "restock");
  assert.equal(await page.getByLabel("note").inputValue(), "half");
  await button(page, "Run").dblclick();
  await sees(page, "Run 1");
  assert.deepEqual([await page.getByRole("article").count(), state.runs], [1, 1]);
});

test("an integer beyond 2^53 reaches the server with every digit", async (t) => {
  const { page } = await withShop(t);
  await explore(page, "Tools", "refund");
  await page.getByLabel("order").fill("9007199254740993");
  const sent = page.waitForRequest((request) => request.postData()?.includes("tools/call"));
  await button(page, "Run").click();
  assert.match((await sent).postData(), /"order":9007199254740993}/);
});

test("a prompt's link opens, and its resources go to the chat with its text", async (t) => {
  const { page } = await withShop(t);
  await explore(page, "Prompts", "Briefing");
  await button(page, "Get prompt").click();
  await button(page, "Open").click();
  await sees(page, "Zürich");
  await sees(page, "binary files go only if it is attached");
  await button(page, "Use its text in the chat").click();
  assert.equal(
    await messageBox(page).inputValue(),
    "Review this.\n\nfile:///main.py:\nprint(1)\n\nfile:///notes.txt:\nBe kind é\n\nshop://export/orders",
  );
});

test("a download has its resource's name, and a blob is shown only if it is text", async (t) => {
  const { page } = await withShop(t);
  for (const [title, name, content, shown] of [
    ["Report", "Q1 report.pdf", "%PDF", []],
    ["Orders", "orders.csv", "city\nZürich", ["city\nZürich"]],
    ["Deploy", "deploy.sh", "make", ["make"]],
    ["Raw", "_a_b.bin", "\0\x01\x02", []],
  ]) {
    await explore(page, "Resources", title);
    const link = page.getByRole("link", { name: `Download ${name}` });
    const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
    assert.deepEqual(
      [download.suggestedFilename(), await text(await download.createReadStream())],
      [name, content],
    );
    assert.deepEqual(await page.locator(".result pre").allTextContents(), shown);
  }
});

test("a resource is read again from its server, though the client could keep it", async (t) => {
  const { page } = await withShop(t);
  await explore(page, "Resources", "Visits");
  await sees(page, "Read 1 of");
  await button(page, "Read again").click();
  await sees(page, "Read 2 of");
});
