import assert from "node:assert/strict";
import { test } from "node:test";
import { begin, usePage } from "./support/page.mjs";
import { assertAccessible, button, sees } from "./support/tab.mjs";

const { open } = await usePage();

async function showForm(t, schema, options) {
  const page = await open(t, { timezoneId: "Asia/Tokyo", ...options });
  const request = JSON.stringify({ message: "Tell us", requestedSchema: { type: "object", ...schema } });
  const answer = await begin(page, (request) => ui.showForm(JSON.parse(request), { name: "shop" }), request);
  return { page, answer, accept: () => button(page, "Accept").click() };
}

const titled = [
  { const: "r", title: "Red" },
  { const: "g", title: "Green" },
];
const EVERY_TYPE = {
  text: { type: "string", description: "Any words", default: "hello" },
  email: { type: "string", format: "email", default: "a@example.com" },
  uri: { type: "string", format: "uri", default: "https://example.com/" },
  day: { type: "string", format: "date", default: "2027-01-02" },
  moment: { type: "string", format: "date-time", default: "2027-01-02T03:04:05.678+01:00" },
  ratio: { type: "number", default: 0.5 },
  whole: { type: "integer", default: 0 },
  agreed: { type: "boolean", default: false },
  plain: { type: "string", enum: ["a", "b"], default: "b" },
  named: { type: "string", enum: ["a", "b"], enumNames: ["Apple", "Banana"], default: "a" },
  colour: { type: "string", oneOf: titled, default: "g" },
  sizes: { type: "array", items: { type: "string", enum: ["small", "large"] }, default: ["small"] },
  paints: { type: "array", items: { anyOf: titled }, default: ["r"] },
};

test("an untouched form gives every default exactly", async (t) => {
  const { page, answer, accept } = await showForm(t, { properties: EVERY_TYPE });
  await page.getByRole("dialog", { name: "shop Information needed" }).waitFor();
  assert.equal(await page.getByLabel("moment").inputValue(), "2027-01-02T11:04:05");
  await assertAccessible(page, "mcp-dialog");
  await accept();
  const content = Object.fromEntries(
    Object.entries(EVERY_TYPE).map(([name, field]) => [name, field.default]),
  );
  assert.deepEqual(await answer(), { action: "accept", content });
});

test("every type of field gives a value of that type", async (t) => {
  const { page, answer, accept } = await showForm(t, { properties: EVERY_TYPE });
  const typed = { text: "", email: "b@example.org", uri: "urn:isbn:1", day: "2028-02-29" };
  for (const [name, value] of Object.entries({
    ...typed,
    moment: "2027-03-04T09:30",
    ratio: "-1.25",
    whole: "7",
  })) {
    await page.getByLabel(name).fill(value);
  }
  await page.getByLabel("agreed").check();
  await page.getByLabel("plain").selectOption({ label: "a" });
  await page.getByLabel("named").selectOption({ label: "Banana" });
  await page.getByLabel("colour").selectOption({ label: "Red" });
  await page.getByLabel("small").uncheck();
  await page.getByRole("checkbox", { name: "Green" }).check();
  await accept();
  assert.deepEqual((await answer()).content, {
    ...typed,
    moment: "2027-03-04T00:30:00.000Z",
    ratio: -1.25,
    whole: 7,
    agreed: true,
    plain: "a",
    named: "b",
    colour: "r",
    sizes: [],
    paints: ["r", "g"],
  });
});

test("optional fields that are left alone are left out", async (t) => {
  const properties = Object.fromEntries(
    Object.entries(EVERY_TYPE).map(([name, field]) => [name, { ...field, default: undefined }]),
  );
  const { answer, accept } = await showForm(t, { properties });
  await accept();
  assert.deepEqual(await answer(), { action: "accept", content: {} });
});

test("each error describes its field, and the first is focused", async (t) => {
  const properties = {
    name: { type: "string" },
    "a/b~c": { type: "string", minLength: 3, default: "ab" },
    email: { type: "string", format: "email", default: "nobody" },
    age: { type: "integer", minimum: 18, default: 17 },
    paints: { type: "array", items: { anyOf: titled }, maxItems: 1, default: ["r", "g"] },
  };
  const { page, answer, accept } = await showForm(
    t,
    { properties, required: ["name"] },
    { colorScheme: "dark" },
  );
  await accept();
  await sees(page, /18/);
  const errors = await page
    .locator("[aria-invalid=true]")
    .evaluateAll((fields) => fields.map((field) => field.ariaDescribedByElements[0].textContent));
  assert.equal(errors.length, 5);
  for (const [index, pattern] of [/required/, /3/, /email/, /18/, /1/].entries())
    assert.match(errors[index], pattern);
  await assertAccessible(page, "mcp-dialog");

  for (const value of ["Ada", "abc", "ada@example.com", "36"]) {
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type(value);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Space");
  await page.getByLabel("age").press("Enter");
  const content = { name: "Ada", "a/b~c": "abc", email: "ada@example.com", age: 36, paints: ["g"] };
  assert.deepEqual((await answer()).content, content);
});

test("fields may have the names of Object's and a form's own properties", async (t) => {
  const names = ["__proto__", "constructor", "submit", "replaceChildren"];
  const page = await open(t);
  const answer = await begin(
    page,
    async (names) => {
      const properties = Object.fromEntries(names.map((name) => [name, { type: "string", default: name }]));
      return Object.entries(
        (await ui.showForm({ message: "", requestedSchema: { properties } })).content,
      ).join();
    },
    names,
  );
  await button(page, "Accept").click();
  assert.equal(await answer(), names.flatMap((name) => [name, name]).join());
});
