// A tool's form, inside the page's own styles and scrolling. On a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serveMcp } from "../../www/server/mcp.mjs";
import {
  addServer,
  assertAccessible,
  button,
  callCard,
  explore,
  PHONE,
  sees,
  useSite,
} from "./support/site.mjs";

const { open, origin: pageOrigin } = await useSite(PHONE);

test("a tool gets choices in their order, no box that was unset, empty text and an escaped address", async (t) => {
  const inputSchema = z.object({
    sort: z.array(z.enum(["name", "date", "size"])),
    force: z.boolean().optional(),
    remark: z.string().optional(),
    link: z.url(),
  });
  const received = [];
  function createServer() {
    const server = new McpServer({ name: "forms", version: "1" });
    server.registerTool("find", { inputSchema }, (values) => {
      received.push(values);
      return { content: [{ type: "text", text: "Found" }] };
    });
    return server;
  }
  const server = await serveMcp({ era: "modern", createServer, pageOrigin });
  t.after(server.stop);
  const page = await open(t);
  await addServer(page, "forms", server.url);
  await explore(page, "Tools", /^find$/);
  for (const name of ["size", "name", "force"]) await page.getByRole("checkbox", { name }).tap();
  await button(page, "Not set").tap();
  assert.equal(await page.getByRole("checkbox", { name: "force" }).isChecked(), false);
  const empty = button(page, "Empty text");
  assert.equal(await empty.evaluate((control) => getComputedStyle(control).opacity), "1");
  await empty.tap();
  await page.getByLabel("link").fill("https://example.com/Köln");
  await assertAccessible(page);
  await button(page, "Run").tap();
  await sees(callCard(page, "find"), "Found");
  assert.deepEqual(received, [{ sort: ["size", "name"], remark: "", link: "https://example.com/K%C3%B6ln" }]);
});

test("suggestions leave the submit button where it is", async (t) => {
  const page = await open(t);
  await explore(page, "Resources", "World clock");
  const place = await button(page, "Read").boundingBox();
  await page.getByLabel("zone").fill("Asia/T");
  await page.getByRole("option", { name: "Asia/Tokyo" }).waitFor();
  assert.deepEqual(await button(page, "Read").boundingBox(), place);
  await page.getByRole("option", { name: "Asia/Tokyo" }).tap();
  await button(page, "Read").tap();
  await sees(page.locator(".result"), "GMT+9");
});
