// What a mouse, a finger and a change of view do to a form's values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { group, placeForm } from "./support/form.mjs";
import { usePage } from "./support/page.mjs";
import { assertAccessible, button, sees } from "./support/tab.mjs";

const { open } = await usePage();
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true };

async function formFor(t, shape, options) {
  const page = await open(t, options);
  return { page, ...(await placeForm(page, z.toJSONSchema(z.object(shape), { io: "input" }))) };
}

test("a default that was erased in either view stays out, and a new item still gets its own", async (t) => {
  const row = z.object({ size: z.number().default(1) });
  const { page, submit } = await formFor(t, {
    count: z.number().default(5),
    text: z.string().default("hello"),
    flag: z.boolean().default(true),
    unit: z.enum(["m", "km"]).default("m"),
    tags: z.array(z.string()).default(["a"]),
    rows: z.array(row).default([{}]),
  });
  const json = page.getByLabel("Values as JSON");
  await page.getByLabel("count").fill("");
  await button(page, "Edit as JSON").click();
  await json.fill('{"rows":[{}]}');
  await button(page, "Edit as fields").click();
  await sees(page, "The server's default is 5.");
  assert.deepEqual(await submit(), { rows: [{}] });
  await assertAccessible(page, "mcp-form");
  await button(group(page, "rows"), "Add item").click();
  await button(page, "Edit as JSON").click();
  assert.deepEqual(JSON.parse(await json.inputValue()), { rows: [{}, { size: 1 }] });
});

test("a half-filled entry or tuple, which JSON cannot show, keeps the fields in view", async (t) => {
  const { page } = await formFor(t, {
    stock: z.record(z.string(), z.number()),
    point: z.tuple([z.number(), z.number()]),
  });
  for (const _ of [1, 2, 3]) await button(page, "Add entry").click();
  await group(page, "Entry 1").getByLabel("Key").fill("a");
  await group(page, "Entry 2").getByLabel("Value").fill("2");
  await page.getByLabel("Item 2").fill("9");
  await button(page, "Edit as JSON").click();
  await sees(page, "This field is required.");
  const gaps = await page.locator("[aria-invalid=true]").all();
  assert.equal(gaps.length, 3);
  for (const value of ["1", "b", "8"]) await gaps[0].fill(value);
  await button(page, "Edit as JSON").click();
  assert.deepEqual(JSON.parse(await page.getByLabel("Values as JSON").inputValue()), {
    stock: { a: 1, b: 2 },
    point: [8, 9],
  });
});

test("the wheel scrolls the page, and leaves a number or a date as it was typed", async (t) => {
  const { page, submit } = await formFor(t, { amount: z.int(), day: z.iso.date() });
  await page.evaluate(() => {
    document.body.style.height = "300vh";
    // Chromium steps a field only on a page that listens for the wheel.
    document.addEventListener("wheel", () => {}, { passive: false });
  });
  const values = { amount: 250, day: "2027-01-02" };
  for (const [name, value] of Object.entries(values)) {
    await page.getByLabel(name).fill(`${value}`);
    await page.getByLabel(name).hover();
    const before = await page.evaluate(() => scrollY);
    await page.mouse.wheel(0, 5);
    await page.waitForFunction((before) => scrollY > before, before);
  }
  assert.deepEqual(await submit(), values);
});

test("a list of choices is sent in the order in which it was ticked, and shows that order", async (t) => {
  const { page, submit } = await formFor(t, { sort: z.array(z.enum(["name", "date", "size"])) }, PHONE);
  for (const name of ["name", "size", "date", "name", "name"]) await page.getByLabel(name).tap();
  for (const view of ["Edit as JSON", "Edit as fields"]) await button(page, view).click();
  assert.deepEqual(await submit(), { sort: ["size", "date", "name"] });
  const ranks = await page.locator(".rank").evaluateAll((all) => all.map(({ dataset }) => dataset.rank));
  assert.deepEqual(ranks, ["3", "2", "1"]);
});

test("every button that can be tapped can be seen", async (t) => {
  const { page } = await formFor(t, { note: z.string().nullish(), tags: z.array(z.int()).optional() }, PHONE);
  const opacities = await page
    .getByRole("button")
    .evaluateAll((all) => all.map((button) => getComputedStyle(button).opacity));
  assert.deepEqual(new Set(opacities), new Set(["1"]));
  await assertAccessible(page, "mcp-form");
});

test("an address is escaped where a URI demands it, and the field shows what is sent", async (t) => {
  const { page, submit } = await formFor(t, { link: z.url() });
  for (const [typed, link] of [
    ["https://example.com/wiki/Köln", "https://example.com/wiki/K%C3%B6ln"],
    ["https://köln.example/a%20b c?d[]=😀|", "https://xn--kln-sna.example/a%20b%20c?d%5B%5D=%F0%9F%98%80%7C"],
    ["http://[::1]/ö", "http://[::1]/%C3%B6"],
    ["urn:stadt:köln", "urn:stadt:k%C3%B6ln"],
    ["HTTPS://Example.com", "HTTPS://Example.com"],
  ]) {
    await page.getByLabel("link").fill(typed);
    assert.deepEqual(await submit(), { link });
    assert.equal(await page.getByLabel("link").inputValue(), link);
  }
  await page.getByLabel("link").fill("köln");
  assert.match((await submit())[0], /^link: .*uri/i);
});

test("suggestions neither move the submit button nor cover it, and each can be reached", async (t) => {
  const page = await open(t, PHONE);
  await page.evaluate(() => {
    const schema = { properties: { city: { type: "string" } } };
    const complete = async () => Array.from({ length: 20 }, (_, index) => `City number ${index}`);
    document.querySelector("main").replaceChildren(ui.createForm({ schema, complete, onSubmit() {} }));
  });
  const place = await button(page, "Submit").boundingBox();
  await page.getByLabel("city").focus();
  await sees(page, "City number 0");
  assert.deepEqual(await button(page, "Submit").boundingBox(), place);
  const list = await page.getByRole("listbox").boundingBox();
  assert.ok(list.y + list.height < place.y && list.x + list.width <= PHONE.viewport.width);
  await page.getByRole("option", { name: "City number 19" }).tap();
  assert.equal(await page.getByLabel("city").inputValue(), "City number 19");
});

test("an optional box can be unset again, and says when it is", async (t) => {
  const { page, submit } = await formFor(t, { force: z.boolean().optional() }, PHONE);
  await page.getByLabel("force").tap();
  assert.equal(await button(page, "Not set").getAttribute("aria-pressed"), "false");
  await button(page, "Not set").tap();
  assert.equal(await button(page, "Not set").getAttribute("aria-pressed"), "true");
  assert.deepEqual(await submit(), {});
  await page.getByLabel("force").tap();
  assert.deepEqual(await submit(), { force: true });
});
