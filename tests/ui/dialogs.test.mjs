// The dialogs on their own: what they show, how they queue, and how they resist being answered by accident.
import assert from "node:assert/strict";
import { test } from "node:test";
import { begin, usePage } from "./support/page.mjs";
import { assertAccessible, button, sees } from "./support/tab.mjs";

const { open } = await usePage();

const approve = (page, server, values = {}) =>
  begin(
    page,
    ([server, values]) => {
      globalThis[server] = new AbortController();
      const call = {
        server,
        tool: { name: "erase", annotations: { destructiveHint: true } },
        arguments: values,
      };
      return ui.approveTool(call, { signal: globalThis[server].signal });
    },
    [server, values],
  );

const dialogOf = (page, server) => page.getByRole("dialog", { name: server });

test("approval shows the arguments, invisible characters included, and has three answers", async (t) => {
  const page = await open(t);
  for (const [label, expected] of [
    ["Allow once", true],
    ["Always allow", "always"],
    ["Deny", false],
  ]) {
    const answer = await approve(page, "files", { path: "report\u202efdp.exe" });
    await sees(dialogOf(page, "files"), '"path": "report\\u{202e}fdp.exe"');
    await assertAccessible(page, "mcp-dialog");
    await button(page, label).click();
    assert.equal(await answer(), expected);
  }
});

test("keys meant for the page approve nothing, Escape denies, and focus goes back", async (t) => {
  const page = await open(t);
  await button(page, "Opener").focus();
  const answer = await approve(page, "files");
  for (const key of ["Enter", "Space", "Escape"]) await page.keyboard.press(key);
  assert.equal(await answer(), false);
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Opener");
});

test("dialogs queue in order, and one that is cancelled leaves from wherever it is", async (t) => {
  const page = await open(t);
  const answers = [];
  for (const server of ["first", "second", "third", "fourth"]) answers.push(await approve(page, server));
  await sees(dialogOf(page, "first"), "3 more waiting");
  assert.equal(await page.getByRole("dialog").count(), 1);
  await page.evaluate(() => second.abort());
  await sees(dialogOf(page, "first"), "2 more waiting");
  await page.evaluate(() => first.abort());
  await button(dialogOf(page, "third"), "Allow once").dblclick();
  await button(dialogOf(page, "fourth"), "Deny").click();
  const aborted = { rejected: "AbortError" };
  assert.deepEqual(await Promise.all(answers.map((answer) => answer())), [aborted, aborted, true, false]);
  assert.equal(await page.locator("mcp-dialog").count(), 0);
});

test("a request that cannot be shown does not hold up the queue", async (t) => {
  const page = await open(t);
  const broken = await begin(page, () => ui.reviewSampling({ messages: 5 }));
  const answer = await approve(page, "files");
  await button(page, "Allow once").click();
  assert.deepEqual([await broken(), await answer()], [{ rejected: "TypeError" }, true]);
});

test("custom properties theme a dialog", async (t) => {
  const page = await open(t);
  await page.evaluate(() => document.documentElement.style.setProperty("--mcp-accent", "rgb(1, 2, 3)"));
  await approve(page, "files");
  const colour = await button(page, "Allow once").evaluate(
    (element) => getComputedStyle(element).backgroundColor,
  );
  assert.equal(colour, "rgb(1, 2, 3)");
});

test("URL consent shows the whole address, with the real host in bold, and warns of disguises", async (t) => {
  const page = await open(t);
  const cases = [
    ["https://shop.example:8443/pay?next=https://other.example/#top", "shop.example:8443", []],
    ["https://аpple.example/", "xn--pple-43d.example", [/punycode/]],
    ["https://bank.example@bank.example.evil.example/", "bank.example.evil.example", [/before the @/]],
  ];
  for (const [url, host, expected] of cases) {
    const answer = await begin(page, (url) => ui.confirmUrl({ url, message: "Pay" }), url);
    const address = page.getByRole("group", { name: "Address" });
    assert.equal(await address.textContent(), new URL(url).href);
    assert.equal(await address.locator("strong").textContent(), host);
    const warnings = await page.locator("[part=warning]").allTextContents();
    assert.equal(warnings.length, expected.length);
    for (const [index, pattern] of expected.entries()) assert.match(warnings[index], pattern);
    await assertAccessible(page, "mcp-dialog");
    await button(page, "Decline").click();
    assert.deepEqual(await answer(), { action: "decline" });
  }
  const script = await page.evaluate(() => ui.confirmUrl({ url: "javascript:alert(1)", message: "" }));
  assert.deepEqual(script, { action: "decline" });
  assert.equal(page.context().pages().length, 1);
});

test("sampling keeps what it cannot edit, and lets the user try again when the model fails", async (t) => {
  const page = await open(t);
  const image = { type: "image", mimeType: "image/png", data: "" };
  const toolUse = { type: "tool_use", id: "1", name: "look", input: {} };
  const outcome = await begin(
    page,
    async ([image, toolUse]) => {
      const asked = [];
      const generate = async (request) => {
        if (asked.push(request) === 1) throw new Error("The model is busy.");
        return { role: "assistant", model: "m", stopReason: "toolUse", content: [toolUse] };
      };
      const messages = [{ role: "user", content: [image, { type: "text", text: "What is it?" }] }];
      return [await ui.reviewSampling({ messages, maxTokens: 9, temperature: 0 }, { generate }), asked[1]];
    },
    [image, toolUse],
  );
  await page.getByRole("textbox", { name: "User" }).fill("Edited");
  await button(page, "Ask the model").click();
  await sees(page, "The model is busy.");
  await assertAccessible(page, "mcp-dialog");
  await button(page, "Ask the model").click();
  await button(page, "Send reply").click();
  const [result, asked] = await outcome();
  assert.deepEqual(result.content, [toolUse]);
  assert.deepEqual(asked.messages[0].content, [image, { type: "text", text: "Edited" }]);
  assert.equal(asked.temperature, 0);
});

test("Stop ends a turn from its first dialog, and none of the others is shown", async (t) => {
  const page = await open(t);
  const outcomes = await begin(page, () => {
    const turn = new AbortController();
    const call = { server: "files", tool: { name: "erase" }, arguments: {} };
    const ask = () => settled(ui.approveTool(call, { signal: turn.signal, onStop: () => turn.abort() }));
    return Promise.all(Array.from({ length: 25 }, ask));
  });
  await button(page, "Stop").click();
  assert.deepEqual(await outcomes(), Array(25).fill({ rejected: "AbortError" }));
  assert.equal(await page.locator("mcp-dialog").count(), 0);
});

async function pageWithField(t) {
  const page = await open(t);
  await page.evaluate(() => document.querySelector("main").append(document.createElement("textarea")));
  await page.getByRole("textbox").focus();
  return { page, field: page.locator("main textarea") };
}

test("a user who is typing keeps the focus, through one dialog after another", async (t) => {
  const { page, field } = await pageWithField(t);
  await page.keyboard.type("and");
  const answers = [await approve(page, "first"), await approve(page, "second")];
  await page.keyboard.type(" then\n");
  await assertAccessible(page, "mcp-dialog");
  await button(dialogOf(page, "first"), "Allow once").click();
  await dialogOf(page, "second").waitFor();
  await page.keyboard.type("more");
  assert.equal(await field.inputValue(), "and then\nmore");
  for (const key of ["Tab", "Escape"]) await page.keyboard.press(key);
  assert.deepEqual([await answers[0](), await answers[1]()], [true, false]);
});

test("a user who starts to type as a dialog opens loses no character", async (t) => {
  const { page, field } = await pageWithField(t);
  const answer = await approve(page, "files");
  assert.equal(await page.locator("dialog:modal").count(), 1);
  await page.keyboard.type("wait a bit");
  assert.equal(await field.inputValue(), "wait a bit");
  await button(page, "Allow once").click();
  assert.equal(await answer(), true);
});

test("a dialog that answers a submitted form does take the focus", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const schema = { properties: { word: { type: "string" } } };
    document.body.append(ui.createForm({ schema, onSubmit: () => ui.showForm({ message: "More?" }) }));
  });
  await page.getByLabel("word").fill("one");
  await page.keyboard.press("Enter");
  await page.locator("dialog:modal").waitFor();
});
