// Unions, tuples and records, as zod and pydantic write them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { group, placeForm } from "./support/form.mjs";
import { usePage } from "./support/page.mjs";
import { button } from "./support/tab.mjs";

const { open } = await usePage();

async function formFor(t, schema) {
  const page = await open(t);
  return { page, ...(await placeForm(page, schema)) };
}

const fromZod = (shape) => z.toJSONSchema(z.object(shape), { io: "input" });

async function throughJson(page, values) {
  await button(page, "Edit as JSON").click();
  if (values) await page.getByLabel("Values as JSON").fill(JSON.stringify(values));
  await button(page, "Edit as fields").click();
  await button(page, "Edit as JSON").waitFor();
}

const kindOf = (page, name) => group(page, name).locator("option:checked").first().textContent();

test("a union shows its value as the kind that it is, and sends it unchanged", async (t) => {
  const byName = z.object({ name: z.string().optional(), exact: z.boolean().default(true) });
  const byId = z.object({ id: z.number().optional() });
  const dog = z.object({ kind: z.enum(["dog", "puppy"]), barks: z.boolean().default(true) });
  const cat = z.object({ kind: z.literal("cat") });
  const rows = {
    amount: [[z.int(), z.number()], 1.5, "Number"],
    list: [[z.array(z.int()), z.array(z.string())], ["a"], "List: Text"],
    when: [[z.iso.date(), z.string()], "soon", "Text"],
    find: [[byName, byId], { id: 7 }, "Object: id"],
    pet: [[dog, cat], { kind: "cat" }, "cat"],
  };
  const each = (pick) => Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, pick(row)]));
  const { page, submit } = await formFor(t, fromZod(each(([kinds]) => z.union(kinds))));
  const values = each(([, value]) => value);
  await throughJson(page, values);
  for (const [name, [, , kind]] of Object.entries(rows)) assert.equal(await kindOf(page, name), kind);
  assert.deepEqual(await submit(), values);
});

test("a value that only another kind of its union allows is not refused", async (t) => {
  const id = z.union([z.uuid(), z.email()]).default("a@example.com");
  const { page, submit } = await formFor(t, fromZod({ id }));
  assert.deepEqual(await submit(), { id: "a@example.com" });
  await page.getByRole("textbox").fill("neither");
  assert.match((await submit())[0], /^Text: uuid: Must match/);
});

test("telling a value's kind does not take long, however unions multiply", { timeout: 30_000 }, async (t) => {
  const nested = { $ref: "#/$defs/nested" };
  const anyOf = Array.from({ length: 100 }, () => ({ type: "array", items: nested }));
  const properties = { value: { ...nested, default: [[[[[["x"]]]]]] } };
  const { page } = await formFor(t, { $defs: { nested: { anyOf } }, properties });
  assert.equal(await page.getByRole("textbox").inputValue(), '"x"');
});

test("a tuple may end early or go on, as its schema says, and keeps its fields after the JSON view", async (t) => {
  const range = z.tuple([z.number(), z.number().optional(), z.number().optional()]);
  const { page, submit } = await formFor(t, fromZod({ range, command: z.tuple([z.string()], z.number()) }));
  await throughJson(page);
  await group(page, "range").getByLabel("Item 1").fill("1");
  await group(page, "command").getByLabel("Item 1").fill("sum");
  assert.deepEqual(await submit(), { range: [1], command: ["sum"] });
  await group(page, "range").getByLabel("Item 3").fill("3");
  assert.deepEqual(await submit(), ["range: An item cannot be left out while a later one is filled in."]);
  await group(page, "range").getByLabel("Item 2").fill("2");
  await button(page, "Add item").click();
  await page.keyboard.type("5");
  await throughJson(page);
  assert.deepEqual(await submit(), { range: [1, 2, 3], command: ["sum", 5] });
});

test("a record offers the keys that it allows, and can be left out, empty or null", async (t) => {
  // From pydantic: dict[Color, int] | None = None, and dict[constr(pattern="^x-"), int] | None = {"x-a": 1}.
  const orNull = (schema) => ({ anyOf: [{ type: "object", ...schema }, { type: "null" }] });
  const integer = { type: "integer" };
  const { page, submit } = await formFor(t, {
    $defs: { Color: { enum: ["red", "blue"], title: "Color", type: "string" } },
    properties: {
      stock: {
        ...orNull({ additionalProperties: integer, propertyNames: { $ref: "#/$defs/Color" } }),
        default: null,
      },
      extra: { ...orNull({ patternProperties: { "^x-": integer } }), default: { "x-a": 1 } },
    },
  });
  const [stock, extra] = [group(page, "stock"), group(page, "extra")];
  await extra.getByRole("spinbutton").fill("2");
  assert.deepEqual(await submit(), { extra: { "x-a": 2 } });
  await button(extra, "Remove").click();
  await button(stock, "Empty object").click();
  assert.deepEqual(await submit(), { stock: {}, extra: {} });
  await button(extra, "null").click();
  await button(stock, "Add entry").click();
  await stock.getByLabel("Key").selectOption("blue");
  await stock.getByLabel("Value").fill("3");
  assert.deepEqual(await submit(), { stock: { blue: 3 }, extra: null });
});
