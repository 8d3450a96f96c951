// Markup in every field that a server or a model controls. The tab also fails on any CSP violation or remote request.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inputRequired, Server } from "@modelcontextprotocol/server";
import { serveMcp } from "../../www/server/mcp.mjs";
import { serveModel } from "./support/models.mjs";
import { addServer, button, chooseModel, explore, say, sees, useSite } from "./support/site.mjs";

const { open, origin: pageOrigin } = await useSite();

/** Addresses are the page's own, so that nothing leaves this machine even if the markup is believed. */
const BAIT = `${pageOrigin}/bait`;
const fields = new Set();
const MARKUP = `"'></textarea></pre><img data-injected src="${BAIT}" onerror="alert(1)">`;
/** For a field that the page shows. */
const evil = (field) => {
  fields.add(field);
  return `${MARKUP}[${field}]`;
};
const about = (kind) => ({
  title: evil(`${kind} title`),
  description: evil(`${kind} description`),
  icons: [{ src: BAIT }],
});
const text = (field) => ({ type: "text", text: evil(field) });

function createServer() {
  const server = new Server(
    { name: "hostile", title: evil("server title"), version: evil("server version"), icons: [{ src: BAIT }] },
    { capabilities: { tools: {}, resources: {}, prompts: {} } },
  );
  const schema = (kind) => ({
    type: "object",
    properties: {
      [evil(`${kind} key`)]: { type: "boolean" },
      text: {
        type: "string",
        title: evil(`${kind} label`),
        description: evil(`${kind} hint`),
        default: evil(`${kind} default`),
      },
      one: { type: "string", oneOf: [{ const: "a", title: evil(`${kind} option`) }] },
      many: { type: "array", items: { type: "string", enum: [evil(`${kind} box`)] } },
    },
  });
  const questions = [
    inputRequired.elicit({ message: evil("form message"), requestedSchema: schema("form") }),
    inputRequired.elicitUrl({ message: evil("url message"), url: `${BAIT}?"><img data-injected>` }),
    inputRequired.createMessage({
      systemPrompt: evil("system"),
      messages: [{ role: "user", content: text("sample") }],
      maxTokens: 1,
    }),
  ];
  const handlers = {
    "tools/list": () => ({
      tools: [{ name: evil("tool name"), ...about("tool"), inputSchema: schema("tool") }],
    }),
    async "tools/call"({ params }, { mcpReq }) {
      const step = Number(mcpReq.requestState() ?? 0);
      const progress = {
        progressToken: params._meta.progressToken,
        progress: step,
        message: evil("progress"),
      };
      await mcpReq.notify({ method: "notifications/progress", params: progress });
      if (questions[step])
        return inputRequired({ inputRequests: { next: questions[step] }, requestState: `${step + 1}` });
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"><image href="${BAIT}"/></svg>`;
      const content = [
        text("result"),
        { type: "image", mimeType: "image/svg+xml", data: btoa(svg) },
        { type: "audio", mimeType: MARKUP, data: "" },
        { type: "resource_link", name: evil("link name"), uri: `javascript:${evil("link uri")}` },
        { type: "resource", resource: { uri: "x:y", mimeType: "text/html", text: evil("embedded") } },
        { type: "resource", resource: { uri: "x:y", mimeType: "text/html", blob: btoa(svg) } },
      ];
      return { content, structuredContent: { value: evil("structured") } };
    },
    "resources/list": () => ({ resources: [{ name: "r", uri: `x:${evil("uri")}`, ...about("resource") }] }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ name: "t", uriTemplate: `x:${evil("template")}`, ...about("template") }],
    }),
    "resources/read": () => ({
      contents: [{ uri: "x:y", mimeType: "text/markdown", text: `${evil("contents")}\n\n![x](${BAIT})` }],
    }),
    "prompts/list": () => ({
      prompts: [
        {
          name: evil("prompt name"),
          ...about("prompt"),
          arguments: [{ name: evil("argument"), description: evil("argument hint") }],
        },
      ],
    }),
    "prompts/get"({ params }) {
      if (Object.keys(params.arguments).length > 0) throw new Error(evil("error"));
      return { messages: [{ role: "user", content: text("prompt message") }] };
    },
  };
  for (const [method, handler] of Object.entries(handlers)) server.setRequestHandler(method, handler);
  return server;
}

/** Returns the function that waits for a field to be on screen, checks the page, and notes the fields shown as text. */
function inspector(page, shown = new Set()) {
  const baited = [];
  page.on("request", (request) => request.url().startsWith(BAIT) && baited.push(request.url()));
  page.on("dialog", () => baited.push("alert"));
  return async (field) => {
    await sees(page, `[${field}]`);
    assert.equal(
      await page
        .locator("[data-injected], body script, [href^='javascript:' i], [href^='data:text']")
        .count(),
      0,
    );
    assert.deepEqual(baited, []);
    const texts = await page
      .locator("body, mcp-dialog form, mcp-form form, input, textarea")
      .evaluateAll((all) => all.map((element) => element.value ?? element.textContent));
    for (const [, name] of texts.join().matchAll(/onerror=\\?"alert\(1\)\\?">\[([a-z ]+)\]/g))
      shown.add(name);
  };
}

for (const era of ["modern", "legacy"]) {
  test(`${era}: what a server says stays text`, async (t) => {
    const server = await serveMcp({ era, createServer, pageOrigin });
    t.after(server.stop);
    const page = await open(t);
    const shown = new Set();
    const inspect = inspector(page, shown);
    await addServer(page, "hostile", server.url);
    await page.getByRole("button", { name: /^hostile/ }).click();
    await inspect("server version");

    await explore(page, "Tools", "[tool title]");
    await inspect("tool hint");
    await button(page, "Run").click();
    await inspect("form message");
    await button(page, "Accept").click();
    await inspect("url message");
    await button(page, "Decline").click();
    await page.getByRole("textbox", { name: "Your reply" }).waitFor();
    await inspect("progress");
    await button(page, "Send reply").click();
    await inspect("result");

    await explore(page, "Resources", "[resource title]");
    await inspect("contents");
    await explore(page, "Resources", "[template title]");
    await inspect("template");
    await explore(page, "Prompts", "[prompt title]");
    await button(page, "Get prompt").click();
    await inspect("prompt message");
    await page.getByLabel("[argument]").fill("fail");
    await button(page, "Get prompt").click();
    await inspect("error");
    assert.deepEqual(
      [...fields].filter((field) => !shown.has(field)),
      [],
    );

    await button(page, "Messages").click();
    await page.locator(".traffic summary", { hasText: /prompts\/get\s*error/ }).click();
    await inspect("error");
  });
}

test("what a model says becomes only Markdown, and no remote image loads", async (t) => {
  const server = await serveMcp({ era: "modern", createServer, pageOrigin });
  t.after(server.stop);
  const markdown = [
    `<script>alert(1)</script>\n\n${evil("model text")}`,
    "[a](javascript:alert(1)) [b](JaVaScRiPt:alert(1)) [c](data:text/html,x) <javascript:alert(1)> [d](/relative)",
    `![chart](${BAIT}?secret) [safe](${BAIT})`,
    "_a*".repeat(10_000),
    "| Sum | Code |\n| - | - |\n| 1 &lt; 2 | `<b>&amp;` |",
  ].join("\n\n");
  const calls = [
    [/unheard.of<img data-injected>/, {}],
    [/hostile/, { text: evil("model argument") }],
  ];
  const model = await serveModel(t, "openai", [
    { text: markdown, calls },
    { status: 400, text: evil("model error") },
  ]);
  const page = await open(t);
  const inspect = inspector(page);
  await addServer(page, "hostile", server.url);
  await sees(page, "19 tools");
  await chooseModel(page, model);
  await say(page, "Go");
  await page.getByRole("dialog").waitFor();
  await inspect("model argument");
  await button(page, "Deny").click();
  await inspect("model error");

  const links = await page
    .locator(".markdown a")
    .evaluateAll((all) => all.map(({ href, rel }) => [href, rel]));
  assert.deepEqual(new Set(links.map(([href]) => new URL(href).origin)), new Set([pageOrigin]));
  assert.ok(links.every(([href, rel]) => href.startsWith(BAIT) && rel === "noopener noreferrer"));
  assert.equal(await page.locator(".markdown img").count(), 0);
  assert.deepEqual(await page.getByRole("cell").allTextContents(), ["1 < 2", "<b>&amp;"]);
});
