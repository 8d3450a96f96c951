// Each dialog plugged into a client, against the official server in both eras.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serveExample } from "../../www/examples/index.mjs";
import { begin, usePage } from "./support/page.mjs";
import { assertAccessible, button, sees } from "./support/tab.mjs";

const { open, origin } = await usePage();

const call = (page, name) =>
  begin(
    page,
    async (name) => {
      globalThis.stopper = new AbortController();
      return (await client.callTool({ name, arguments: {} }, { signal: stopper.signal })).content[0].text;
    },
    name,
  );

for (const [era, revision] of [
  ["modern", "2026-07-28"],
  ["legacy", "2025-11-25"],
]) {
  const server = await serveExample({ era, pageOrigin: origin });
  after(server.stop);

  async function connected(t, { withModel = false } = {}) {
    const page = await open(t);
    const negotiated = await page.evaluate(
      async ([url, withModel]) => {
        const generate = async ({ systemPrompt, messages, maxTokens }) => ({
          role: "assistant",
          model: "echo",
          content: { type: "text", text: [systemPrompt, messages[0].content.text, maxTokens].join("|") },
        });
        globalThis.client = await mcp.connect(url, ui.dialogs(withModel ? { generate } : {}));
        return client.protocolVersion;
      },
      [server.url, withModel],
    );
    assert.equal(negotiated, revision);
    return page;
  }

  test(`${era}: a form is accepted, declined and cancelled`, async (t) => {
    const page = await connected(t);
    const booking = await call(page, "book_table");
    await page.getByRole("dialog", { name: "Example server" }).getByLabel("Name").fill("Ada");
    await button(page, "Accept").click();
    assert.deepEqual(JSON.parse(await booking()), {
      name: "Ada",
      guests: 2,
      seating: "window",
      reminder: true,
    });
    for (const label of ["Decline", "Cancel"]) {
      const refused = await call(page, "book_table");
      await button(page, label).click();
      assert.equal(await refused(), `You chose to ${label.toLowerCase()}.`);
    }
  });

  test(`${era}: a default that the user deletes does not reach the server`, async (t) => {
    const page = await connected(t);
    const values = { name: "Ada", guests: 2, seating: "bar" };
    for (const endsInFields of [false, true]) {
      const booking = await call(page, "book_table");
      await button(page, "Edit as JSON").click();
      await page.getByLabel("Values as JSON").fill(JSON.stringify(values));
      if (endsInFields) await button(page, "Edit as fields").click();
      await button(page, "Accept").click();
      assert.deepEqual(JSON.parse(await booking()), values);
    }
  });

  test(`${era}: a URL opens only on a click, with no opener and no referrer`, async (t) => {
    const page = await connected(t);
    const linked = await call(page, "link_account");
    await sees(page, `${server.origin}/confirm/`);
    assert.equal(page.context().pages().length, 1);
    const [tab] = await Promise.all([page.context().waitForEvent("page"), button(page, "Open link").click()]);
    await button(tab, "Confirm").waitFor();
    assert.deepEqual(await tab.evaluate(() => [opener, document.referrer]), [null, ""]);
    await button(tab, "Confirm").click();
    if (era === "modern") await button(page, "Continue").click();
    assert.equal(await linked(), "The account is linked.");
  });

  test(`${era}: the user edits a sampling request and its reply`, async (t) => {
    const page = await connected(t, { withModel: true });
    const haiku = await call(page, "write_haiku");
    await page.getByRole("textbox", { name: "System prompt" }).fill("Be brief");
    await page.getByRole("textbox", { name: "User" }).fill("On moss");
    await page.getByLabel("Token limit").fill("17");
    await button(page, "Ask the model").click();
    const reply = page.getByRole("textbox", { name: "Reply" });
    assert.equal(await reply.inputValue(), "Be brief|On moss|17");
    await reply.fill("Soft green");
    await assertAccessible(page, "mcp-dialog");
    await button(page, "Send reply").click();
    assert.equal(await haiku(), "Soft green\n\n(by echo)");
  });

  test(`${era}: with no model, sampling is answered by hand or declined`, async (t) => {
    const page = await connected(t);
    const haiku = await call(page, "write_haiku");
    await page.getByRole("textbox", { name: "Your reply" }).fill("Grey waves");
    await assertAccessible(page, "mcp-dialog");
    await button(page, "Send reply").click();
    assert.equal(await haiku(), "Grey waves\n\n(by human)");
    const declined = await call(page, "write_haiku");
    await button(page, "Decline").click();
    if (era === "modern") assert.deepEqual(await declined(), { rejected: "denied" });
    else assert.match(await declined(), /The user refused/);
  });

  test(`${era}: each dialog closes when its call is cancelled`, async (t) => {
    const page = await connected(t);
    for (const tool of ["book_table", "link_account", "write_haiku"]) {
      const outcome = await call(page, tool);
      await page.getByRole("dialog").waitFor();
      await page.evaluate(() => stopper.abort());
      await page.getByRole("dialog").waitFor({ state: "detached" });
      assert.deepEqual(await outcome(), { rejected: "AbortError" });
    }
  });
}
