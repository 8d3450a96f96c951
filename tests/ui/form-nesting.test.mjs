// Objects, lists and unions, as zod and pydantic write them, and the whole input as JSON.
import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { seeded } from "../support/seeded.mjs";
import { group, placeForm } from "./support/form.mjs";
import { usePage } from "./support/page.mjs";
import { assertAccessible, button, sees } from "./support/tab.mjs";

const { open } = await usePage();

async function formFor(t, schema) {
  const page = await open(t);
  return { page, ...(await placeForm(page, schema)) };
}

const fromZod = (shape) => z.toJSONSchema(z.object(shape), { io: "input" });
const address = { $ref: "#/$defs/Address" };
const PYDANTIC_ORDER = {
  $defs: {
    Address: {
      title: "Address",
      type: "object",
      properties: {
        city: { title: "City", type: "string" },
        zip: { title: "Zip", type: "string", minLength: 4 },
      },
      required: ["city"],
    },
  },
  title: "orderArguments",
  type: "object",
  properties: {
    billing: address,
    shipping: { allOf: [address], description: "Where it goes" },
    gift: { anyOf: [address, { type: "null" }], default: null },
    stops: { title: "Stops", type: "array", items: address },
  },
  required: ["billing", "shipping", "stops"],
};

test("objects have fields of their own, under the property's name, and errors land on them", async (t) => {
  const { page, submit } = await formFor(t, PYDANTIC_ORDER);
  await group(page, "billing").getByLabel("City").fill("Oslo");
  await button(group(page, "gift"), "Add").click();
  await page.keyboard.type("Rome");
  await group(page, "gift").getByLabel("Zip").fill("1");
  const errors = await submit();
  assert.deepEqual([errors.length, errors[0]], [2, "City: This field is required."]);
  await sees(group(page, "gift"), /at least 4/);
  await assertAccessible(page, "mcp-form");

  await page.keyboard.type("Bern");
  await button(group(page, "gift"), "Remove").click();
  assert.deepEqual(await submit(), { billing: { city: "Oslo" }, shipping: { city: "Bern" }, stops: [] });
});

test("properties with one title are told apart", async (t) => {
  const place = z.string().meta({ title: "Place" });
  const { page, submit } = await formFor(t, fromZod({ from: place, to: place }));
  await page.getByLabel("Place (from)").fill("A");
  await page.getByLabel("Place (to)").fill("B");
  assert.deepEqual(await submit(), { from: "A", to: "B" });
});

test("a constant shows its value, and the entries of a titled enum their own titles", async (t) => {
  const { page } = await formFor(t, {
    properties: { kind: { title: "Kind", const: "cat" }, size: { title: "Size", $ref: "#/$defs/Size" } },
    required: ["kind"],
    $defs: {
      Size: {
        title: "Sizes",
        oneOf: [
          { const: 1, title: "Small" },
          { const: 2, title: "Large" },
        ],
      },
    },
  });
  assert.deepEqual(await page.locator("option").allTextContents(), ["cat", "Not set", "Small", "Large"]);
});

test("items of a list are added and removed, and an error follows its item", async (t) => {
  const { page, submit } = await formFor(t, fromZod({ rows: z.array(z.object({ id: z.int().min(1) })) }));
  for (const id of ["1", "2", "0"]) {
    await button(page, "Add item").click();
    await page.keyboard.type(id);
  }
  await button(page, "Remove").first().click();
  assert.deepEqual(await submit(), ["id: Must be at least 1."]);
  await sees(group(page, "Item 2"), "Must be at least 1.");
  await group(page, "Item 2").getByLabel("id").fill("3");
  assert.deepEqual(await submit(), { rows: [{ id: 2 }, { id: 3 }] });
});

test("maps, tuples and unions have fields too", async (t) => {
  const card = z.object({ kind: z.literal("card"), digits: z.string().min(4) });
  const cash = z.object({ kind: z.literal("cash"), change: z.boolean() });
  const { page, submit } = await formFor(
    t,
    fromZod({
      stock: z.record(z.string(), z.number().min(0)),
      point: z.tuple([z.number(), z.string()]),
      payment: z.discriminatedUnion("kind", [card, cash]),
      size: z.union([z.number(), z.literal("auto")]),
    }),
  );
  for (const [number, value] of [
    [1, "2"],
    [2, "-1"],
  ]) {
    await button(page, "Add entry").click();
    await page.keyboard.type("a/b");
    await group(page, `Entry ${number}`).getByLabel("Value").fill(value);
  }
  await group(page, "point").getByLabel("Item 1").fill("7");
  await group(page, "point").getByLabel("Item 2").fill("x");
  const payment = group(page, "payment").getByLabel("Kind", { exact: true });
  await payment.selectOption({ label: "card" });
  await page.getByLabel("digits").fill("123");
  await payment.selectOption({ label: "cash" });
  await payment.selectOption({ label: "card" });
  await group(page, "size").getByLabel("Kind").selectOption({ label: "auto" });
  assert.equal((await submit())[0], "stock: Two entries have the same key.");

  await group(page, "Entry 2").getByLabel("Key").fill("__proto__");
  assert.deepEqual(
    (await submit()).map((error) => error.split(":")[0]),
    ["Value", "digits"],
  );
  await assertAccessible(page, "mcp-form");
  await group(page, "Entry 2").getByLabel("Value").fill("1");
  await page.getByLabel("digits").fill("1234");
  const stock = JSON.parse('{"a/b":2,"__proto__":1}');
  assert.deepEqual(await submit(), {
    stock,
    point: [7, "x"],
    payment: { kind: "card", digits: "1234" },
    size: "auto",
  });
});

test("the whole input can be edited as JSON beside its schema, where errors give their path", async (t) => {
  const { page, submit } = await formFor(t, PYDANTIC_ORDER);
  await group(page, "billing").getByLabel("City").fill("Oslo");
  await button(page, "Edit as JSON").click();
  const box = page.getByLabel("Values as JSON");
  assert.deepEqual(JSON.parse(await box.inputValue()), {
    billing: { city: "Oslo" },
    shipping: {},
    stops: [],
  });
  await sees(group(page, "Schema"), '"orderArguments"');
  await assertAccessible(page, "mcp-form");

  for (const [typed, complaint] of [
    ["{ oops", /JSON/],
    ["[]", /Enter an object/],
  ]) {
    await box.fill(typed);
    await button(page, "Edit as fields").click();
    await sees(page.locator(".error"), complaint);
    assert.equal(await box.inputValue(), typed);
  }
  const city = { city: "Oslo" };
  await box.fill(JSON.stringify({ billing: city, shipping: {}, stops: [city, { city: 5 }] }));
  assert.match(
    (await submit())[0],
    /shipping must have the required property "city".\nstops\.1\.city must be/,
  );
});

test("any JSON comes back the same from the fields, whether or not it fits their schema", async (t) => {
  const { below, pick, several } = seeded(7);
  const KEYS = [
    "billing",
    "gift",
    "stops",
    "city",
    "zip",
    "count",
    "flag",
    "unit",
    "units",
    "day",
    "either",
    "map",
  ];
  const leaf = () => pick([null, true, false, 0, -1.5, "", "m", " a ", "a\r\nb", "2027-01-02", [], {}]);
  const object = (depth) => Object.fromEntries(several(5, () => [pick(KEYS), value(depth + 1)]));
  const value = (depth) =>
    depth > 2 || below(2) ? leaf() : below(2) ? object(depth) : several(3, () => value(depth + 1));
  const unit = { enum: ["m", "km"] };
  const properties = {
    ...PYDANTIC_ORDER.properties,
    count: { type: ["integer", "null"] },
    flag: { type: "boolean" },
    unit,
    units: { type: "array", items: unit },
    day: { type: "string", format: "date" },
    zip: { type: "string", minLength: 4 },
    either: { anyOf: [{ type: "string" }, { type: "array" }, address] },
    map: { type: "object", additionalProperties: { type: "number" } },
  };
  const { page } = await formFor(t, { $defs: PYDANTIC_ORDER.$defs, type: "object", properties });
  const inputs = Array.from({ length: 150 }, () => object(0));
  const outputs = await page.locator(".values").evaluate(async (form, inputs) => {
    const switchView = () => new Promise((done) => setTimeout(done, 0, form.lastChild.click()));
    const outputs = [];
    await mcp.validate({}, 0);
    await switchView();
    for (const input of inputs) {
      form.querySelector("textarea").value = JSON.stringify(input);
      await switchView();
      await switchView();
      outputs.push(JSON.parse(form.querySelector("textarea").value));
    }
    return outputs;
  }, inputs);
  for (const [index, input] of inputs.entries()) assert.deepEqual(outputs[index], input);
});

test("a schema that holds itself, multiplies or is malformed still gives a form of modest size", async (t) => {
  const page = await open(t);
  const self = { $ref: "#" };
  const names = Array.from({ length: 30 }, (_, index) => `p${index}`);
  const schemas = [
    { properties: Object.fromEntries(names.map((name) => [name, self])), required: names },
    {
      properties: { a: { $ref: "#/$defs/a" } },
      $defs: { a: { anyOf: names.map(() => ({ $ref: "#/$defs/a" })) } },
    },
    {
      properties: { a: null, b: 5, c: { type: 3, enum: 1, anyOf: [null] }, d: { $ref: "#/%ff" }, e: true },
      required: 1,
    },
  ];
  for (const schema of schemas) {
    await placeForm(page, schema);
    const count = await page.locator("[part=field]").count();
    assert.ok(count > 1 && count < 1000, `${count} fields`);
  }
});
