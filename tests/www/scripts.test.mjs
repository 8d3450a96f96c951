// A model's scripts. On a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { neverAnswers, says, servePlain } from "./support/plain-server.mjs";
import {
  addPlain,
  addServer,
  answer,
  assertAccessible,
  button,
  callCard,
  goTo,
  PHONE,
  pressOnCard,
  reload,
  say,
  sees,
  serverCard,
  storedOnce,
  turnEnded,
  useSite,
} from "./support/site.mjs";

const { chatWith } = await useSite(PHONE);

const runs = (code) => ({ calls: [["code__run", { code }]] });

async function flipSwitch(page) {
  await goTo(page, "Servers");
  await page.getByRole("switch", { name: "Let the model run scripts" }).click();
}

test("a script is offered only with its switch on, and shows with its calls, after a reload too", async (t) => {
  const code = `let sum = 0;
for (let a = 0; a < 20; a++) sum += Number(await tools.modern__add({ a, b: 1000 }));
return "Sum: " + sum;`;
  const { page, model, sent } = await chatWith(t, [
    { text: "Hi." },
    runs(code),
    { text: "Added." },
    { text: "Bye." },
  ]);
  await say(page, "Hello");
  await sees(page, "Hi.");
  await flipSwitch(page);
  await reload(page);
  await say(page, "Add them");
  await answer(page, "add", "Always allow");
  await sees(page, "Added.");
  await turnEnded(page);
  assert.match(sent(2), /Sum: 20190/);
  assert.doesNotMatch(sent(2), /1007/);

  await reload(page);
  const script = callCard(page, "Script");
  await sees(script, "Sum: 20190");
  await button(script, "Show all 20 calls").click();
  assert.equal(await script.getByRole("article", { name: "Add" }).count(), 20);
  await script.getByText("Script", { exact: true }).click();
  assert.equal(await script.locator("pre").first().textContent(), code);
  await assertAccessible(page);
  await flipSwitch(page);
  assert.equal(await page.locator(".server").count(), 2);
  await say(page, "Bye");
  await sees(page, "Bye.");
  const offered = model.requests.map(({ tools }) => JSON.stringify(tools).includes("code__run"));
  assert.deepEqual(offered, [false, true, true, false]);
});

test("a script outlasts its switch, ends with Stop, and after a reload the model learns how far it came", async (t) => {
  const code = "await tools.plain__pay({ to: 77 }); await tools.plain__hang({});";
  const { page, sent } = await chatWith(t, [runs(code), runs(code), { text: "I see." }]);
  await addPlain(t, page, { pay: says("paid"), hang: neverAnswers });
  await flipSwitch(page);
  await say(page, "Pay");
  for (const tool of ["pay", "hang"]) await answer(page, tool, "Always allow");
  await sees(callCard(page, "hang"), "Running");
  await flipSwitch(page);
  await goTo(page, "Chat");
  await sees(callCard(page, "hang"), "Running");
  await button(page.locator(".composer"), "Stop").click();
  await sees(callCard(page, "hang"), "Stopped");

  await flipSwitch(page);
  await goTo(page, "Chat");
  await button(page, "New chat").click();
  await say(page, "Again");
  await sees(callCard(page, "hang"), "Running");
  await storedOnce(page, /"hang\\"[^[]*"running/);
  await reload(page);
  await sees(callCard(page, "hang"), "The page was closed");
  await button(page, "Continue").click();
  await sees(page, "I see.");
  assert.match(sent(2), /plain__pay [^ ]*77[^ ]* It ran.*plain__hang {} It was sent/);
});

test("a user's server that is called code stays, and the switch says why there are no scripts", async (t) => {
  const { page, model } = await chatWith(t, [{ text: "One." }, { text: "Two." }]);
  const server = await servePlain(t, { search: says("found") });
  await flipSwitch(page);
  await addServer(page, "code", server.url);
  await sees(serverCard(page, "code"), "1 tool");
  await sees(page, "Rename your server");
  await say(page, "Hi");
  await sees(page, "One.");
  await pressOnCard(page, "code", "Edit");
  await page.getByLabel("Name", { exact: true }).fill("repo");
  await button(page, "Save").click();
  await sees(serverCard(page, "repo"), "1 tool");
  await say(page, "Hi");
  await sees(page, "Two.");
  const offered = model.requests.map(({ tools }) =>
    tools
      .map((tool) => tool.function.name)
      .filter((name) => /__(search|run)$/.test(name))
      .sort(),
  );
  assert.deepEqual(offered, [["code__search"], ["code__run", "repo__search"]]);
});
