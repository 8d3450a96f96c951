// What the server sends and the clients expect. Both sides make it from the same seed.
import { seeded } from "../tests/support/seeded.mjs";

const WORDS = "account branch cache device event file group index job key label member note order page".split(
  " ",
);
const FOREIGN_WORDS = "größe fenêtre привет данные 你好世界 データ 안녕하세요 مرحبا 😀".split(" ");

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const words = ({ pick }, count) => times(count, () => pick(WORDS)).join(" ");
const object = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** `length` characters of base64. */
export function blob(length) {
  const { pick } = seeded(1);
  const block = times(10_000, () => pick("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"));
  return block
    .join("")
    .repeat(Math.ceil(length / block.length))
    .slice(0, length);
}

/** About `bytes` of UTF-8, nearly none of it ASCII. */
export function foreignText(bytes) {
  const { pick } = seeded(2);
  const block = times(1000, () => pick(FOREIGN_WORDS)).join(" ");
  return block.repeat(Math.round(bytes / new TextEncoder().encode(block).length));
}

export function rows(count) {
  const random = seeded(3);
  return times(count, (id) => ({
    id,
    name: words(random, 2),
    email: `${random.pick(WORDS)}${id}@example.com`,
    score: random.below(100_000) / 100,
    active: random.below(2) === 0,
    tags: times(2, () => random.pick(WORDS)),
  }));
}

const ROW = {
  id: { type: "integer", minimum: 0 },
  name: { type: "string" },
  email: { type: "string" },
  score: { type: "number" },
  active: { type: "boolean" },
  tags: { type: "array", items: { type: "string" } },
};
const STRICT_ROW = {
  ...ROW,
  name: { anyOf: [{ type: "string", maxLength: 40 }, { type: "null" }] },
  email: { type: "string", pattern: "^(?:[\\w+-]+\\.)*[\\w+-]+@(?:[a-z\\d][a-z\\d-]*\\.)+[a-z]{2,}$" },
  tags: { type: "array", items: { enum: WORDS } },
};

/** The tools that the rows call, then made-up ones up to `count`. */
export function tools(count) {
  const random = seeded(4);
  const field = (type) => ({ type, description: words(random, 8) });
  const table = (row) => object({ rows: { type: "array", items: object(row) } });
  const inputSchema = { type: "object" };
  const called = [
    ...["small", "blob", "text", "progress", "sample", "elicit"].map((name) => ({ name, inputSchema })),
    { name: "rows", inputSchema, outputSchema: table(ROW) },
    { name: "strictRows", inputSchema, outputSchema: table(STRICT_ROW) },
  ];
  const madeUp = (index) => ({
    name: `${random.pick(WORDS)}_${random.pick(WORDS)}_${index}`,
    description: words(random, 25),
    inputSchema: object({
      query: field("string"),
      limit: { ...field("integer"), minimum: 1 },
      order: { ...field("string"), enum: ["newest", "oldest"] },
      labels: { ...field("array"), items: { type: "string" } },
    }),
    ...(index % 4 === 0 && { outputSchema: object({ total: field("integer"), next: field("string") }) }),
    annotations: { readOnlyHint: index % 2 === 0 },
  });
  return [...called, ...times(Math.max(count - called.length, 0), madeUp)];
}

export function messages(count) {
  const random = seeded(5);
  return times(count, (index) => ({
    role: index % 2 ? "assistant" : "user",
    content: { type: "text", text: words(random, 40) },
  }));
}

/** A form of `count` text fields, and an answer to it. */
export function form(count) {
  const fields = (make) => Object.fromEntries(times(count, (index) => [`field${index}`, make(index)]));
  const properties = fields((index) => ({ type: "string", title: `Field ${index}`, maxLength: 100 }));
  return { schema: { type: "object", properties }, content: fields((index) => `answer ${index}`) };
}
