// The server gets exactly what the user sees.
import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { serveHttp } from "../servers/http.mjs";
import { group, placeForm, pressBeside } from "./support/form.mjs";
import { begin, usePage } from "./support/page.mjs";
import { button, sees } from "./support/tab.mjs";

const { open } = await usePage();

async function formFor(t, shape) {
  const page = await open(t, { timezoneId: "Asia/Tokyo" });
  return { page, ...(await placeForm(page, z.toJSONSchema(z.object(shape), { io: "input" }))) };
}

test("a blank is left out, empty or null, as the user chooses", async (t) => {
  const { page, submit } = await formFor(t, {
    note: z.string().nullish(),
    title: z.string(),
    limit: z.number().nullable(),
    unit: z.enum(["m", "km"]).nullish(),
    done: z.boolean().nullable().default(null),
    tags: z.array(z.string()).optional(),
  });
  assert.deepEqual(await submit(), ["title: This field is required."]);
  await pressBeside(page.getByLabel("title"), "Empty text");
  assert.deepEqual(await submit(), { title: "", limit: null });

  await pressBeside(page.getByLabel("note"), "null");
  await page.getByLabel("unit").selectOption({ label: "null" });
  await page.getByLabel("done").selectOption({ label: "No" });
  await button(group(page, "tags"), "Empty list").click();
  assert.deepEqual(await submit(), { note: null, title: "", limit: null, unit: null, done: false, tags: [] });

  await pressBeside(page.getByLabel("note"), "Empty text");
  await page.getByLabel("limit").fill("3");
  await page.getByLabel("unit").selectOption({ label: "Not set" });
  await button(group(page, "tags"), "Empty list").click();
  assert.deepEqual(await submit(), { note: "", title: "", limit: 3, done: false });
});

test("what was erased never comes back as its default", async (t) => {
  const { page, submit } = await formFor(t, {
    count: z.number().default(5),
    day: z.iso.date().default("2027-01-02"),
    limit: z.number().nullable().default(10),
    text: z.string().default("hello"),
  });
  for (const name of ["count", "day", "limit", "text"]) await page.getByLabel(name).fill("");
  assert.deepEqual(await submit(), [
    "count: Enter a value. Left out, it would be 5.",
    'day: Enter a value. Left out, it would be "2027-01-02".',
  ]);
  await page.getByLabel("count").fill("0");
  await page.getByLabel("day").fill("2028-02-29");
  assert.deepEqual(await submit(), { count: 0, day: "2028-02-29", limit: null, text: "" });
});

test("a box that says nothing does not look unticked", async (t) => {
  const { page, submit } = await formFor(t, { force: z.boolean().optional() });
  assert.equal(await page.getByLabel("force").evaluate((box) => box.indeterminate), true);
  assert.deepEqual(await submit(), {});
  await page.getByLabel("force").dblclick();
  assert.deepEqual(await submit(), { force: false });
});

test("a date and time is written as its schema's pattern wants", async (t) => {
  const shape = Object.fromEntries(
    [0, 3, 6].map((precision) => [`at${precision}`, z.iso.datetime({ precision })]),
  );
  const { page, submit } = await formFor(t, shape);
  for (const name of Object.keys(shape)) await page.getByLabel(name).fill("2027-03-04T09:30:15");
  const values = await submit();
  assert.equal(values.at0, "2027-03-04T00:30:15Z");
  assert.deepEqual(z.object(shape).parse(values), values);
});

test("a number keeps every digit, in its field and through JSON", async (t) => {
  const page = await open(t);
  const numbers = { id: { type: "integer" }, ratio: { type: "number" }, small: { type: "number" } };
  const { submitText } = await placeForm(page, { type: "object", properties: numbers });
  await page.getByLabel("id").fill("09007199254740993");
  await page.getByLabel("ratio").fill("-.12345678901234567891");
  await page.getByLabel("small").fill("1.50");
  const expected = '{"id":9007199254740993,"ratio":-0.12345678901234567891,"small":1.5}';
  for (const view of ["Edit as JSON", "Edit as fields"]) {
    assert.equal(await submitText(), expected);
    await button(page, view).click();
  }
  assert.equal(await submitText(), expected);

  await page.evaluate(() => delete JSON.rawJSON);
  assert.match(await submitText(), /"id":"9007199254740993"/);
});

test("the answer to a server's form keeps every digit on its way there", async (t) => {
  const server = await serveHttp({ revision: "2026-07-28" });
  t.after(server.stop);
  const page = await open(t);
  await begin(
    page,
    async (url) => {
      const requestedSchema = { type: "object", properties: { id: { type: "integer" } } };
      const rounds = [[{ method: "elicitation/create", params: { message: "Which?", requestedSchema } }]];
      await (await mcp.connect(url, ui.dialogs())).callTool({ name: "ask", arguments: { rounds } });
    },
    server.url,
  );
  await page.getByLabel("id").fill("9007199254740993");
  const sent = page.waitForRequest((request) => request.postData()?.includes("inputResponses"));
  await button(page, "Accept").click();
  assert.match((await sent).postData(), /"id":9007199254740993}/);
});

test("a default that was rounded when it was parsed is not shown, nor sent", async (t) => {
  const page = await open(t);
  const { submit } = await placeForm(
    page,
    '{"properties":{"id":{"type":"integer","default":9007199254740993}}}',
  );
  assert.equal(await page.getByLabel("id").inputValue(), "");
  assert.deepEqual(await submit(), {});
});

test("the approval dialog shows a BigInt with every digit", async (t) => {
  const page = await open(t);
  await begin(page, () =>
    ui.approveTool({ server: "s", tool: { name: "t" }, arguments: { id: 2n ** 53n + 1n } }),
  );
  await sees(page.getByRole("dialog"), '"id": 9007199254740993');
});

test("text keeps its line breaks, and Enter submits", async (t) => {
  const { page } = await formFor(t, { query: z.string(), header: z.string().default("a\r\nb") });
  await page.getByLabel("query").fill("-- all\nselect 1");
  await page.keyboard.press("Enter");
  const sent = await (await page.waitForFunction(() => sent[0])).jsonValue();
  assert.deepEqual(JSON.parse(sent), { query: "-- all\nselect 1", header: "a\r\nb" });
});

test("a double click, or Enter held down, submits once", async (t) => {
  const { page, submit } = await formFor(t, { count: z.number().default(1) });
  await button(page, "Submit").dblclick();
  await page.getByLabel("count").focus();
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Enter");
  await submit();
  assert.equal(await page.evaluate(() => sent.length), 2);
});
