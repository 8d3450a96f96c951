// A React chat on the AI SDK, installed from the tarball, that reaches a server without CORS through the relay.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { write } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { NAME_FORM } from "../servers/workshop.mjs";
import { listen } from "../support/listen.mjs";
import { button, sees, useBrowser } from "../ui/support/tab.mjs";
import { serveModel } from "../www/support/models.mjs";
import { createApp } from "./support/app.mjs";

const app = await createApp([
  "react",
  "react-dom",
  "ai",
  "@ai-sdk/react",
  "@ai-sdk/openai",
  "@hono/node-server",
  "esbuild",
]);
const open = useBrowser();

async function serveShop(t) {
  const [started, cancelled] = [Promise.withResolvers(), Promise.withResolvers()];
  function createServer() {
    const server = new McpServer({ name: "shop", version: "1" });
    server.registerTool(
      "book",
      { inputSchema: z.object({ guests: z.number() }) },
      ({ guests }, { mcpReq }) => {
        const name = mcpReq.inputResponses?.who?.content.name;
        if (!name)
          return inputRequired({
            inputRequests: { who: { method: "elicitation/create", params: NAME_FORM } },
          });
        return { content: [{ type: "text", text: `A table for ${guests}, under ${name}` }] };
      },
    );
    server.registerTool("wait", {}, ({ mcpReq }) => {
      mcpReq.signal.addEventListener("abort", cancelled.resolve);
      started.resolve();
      return new Promise(() => {});
    });
    return server;
  }
  const { origin, stop } = await listen(toNodeHandler(createMcpHandler(createServer)));
  t.after(stop);
  return { url: `${origin}/mcp`, started: started.promise, cancelled: cancelled.promise };
}

test("a tool is approved, asks in its own card and answers the model; Stop reaches the server", async (t) => {
  const shop = await serveShop(t);
  const model = await serveModel(t, "openai", [
    { calls: [[/book/, { guests: 2 }]] },
    { text: "It is booked." },
    { calls: [[/wait/, {}]] },
  ]);
  const folder = join(app.folder, "chat");
  cpSync(join(ROOT, "tests/packaging/fixtures/react-chat"), folder, { recursive: true });
  write(join(folder, "settings.json"), JSON.stringify({ SERVER_URL: shop.url, MODEL_URL: model.url }));
  await app.run("esbuild", "chat/main.jsx", "--bundle", "--format=esm", "--jsx=automatic", "--outdir=chat");
  const page = await open(t, await app.start(t, (port) => [process.execPath, "chat/backend.js", port]));
  async function sayAndAllow(text) {
    await page.getByLabel("Message").fill(text);
    await page.keyboard.press("Enter");
    await button(page, "Allow once").click();
  }

  await sees(page, "shop is connected, with 2 tools");
  await assert.rejects(
    page.evaluate((url) => fetch(url), shop.url),
    /Failed to fetch/,
  );
  await sayAndAllow("A table for two");
  await page.getByRole("article", { name: "shop__book" }).getByLabel("Who are you?").fill("Ada");
  await page.keyboard.press("Enter");
  await sees(page, "It is booked.");
  assert.match(JSON.stringify(model.requests[1].messages.at(-1)), /A table for 2, under Ada/);

  await sayAndAllow("Now wait");
  await shop.started;
  await button(page, "Stop").click();
  await shop.cancelled;
});
