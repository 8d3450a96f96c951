// Seeded ways to spoil what a server sends.

const WORDS =
  `id method params result error code message data _meta resultType input_required task complete inputRequests
  requestState taskId status completed tools name inputSchema outputSchema $ref # properties type content nextCursor ttlMs
  progressToken requestId uri url mode supported capabilities __proto__ constructor toString toJSON then length
  2026-07-28 2025-11-25 ping roots/list notifications/cancelled`.split(/\s+/);
const SCALARS = [
  null,
  true,
  false,
  0,
  -1,
  0.5,
  1,
  2,
  2 ** 32,
  1e308,
  "",
  "\ud800",
  "\r\n",
  "é{}🦀",
  "x".repeat(70_000),
  ...WORDS,
];
const SPLINTERS = [
  "\n",
  "\r",
  "\n\n",
  "data:",
  "id: é世\n",
  "retry: 1\n",
  "event: endpoint\n",
  "\ufeff",
  '"',
  "\\",
  "[",
  "{",
  "1e999",
];

function anyJson(random, depth = 2) {
  const several = () => random.several(3, () => anyJson(random, depth - 1));
  const shape = depth ? random.below(4) : 0;
  if (shape === 2) return several();
  if (shape === 3) return Object.fromEntries(several().map((value) => [random.pick(WORDS), value]));
  return random.pick(SCALARS);
}

const places = (holder) =>
  Object.entries(holder).flatMap(([key, value]) => [
    [holder, key],
    ...(value && typeof value === "object" ? places(value) : []),
  ]);

/** A copy of `message` with a few of its parts, or all of it, replaced, removed or added to. */
export function spoilJson(random, message) {
  const root = { message: structuredClone(message) };
  for (let edits = 1 + random.below(2); edits > 0; edits--) {
    const [holder, key] = random.pick(places(root));
    const edit = holder === root ? 0 : random.below(4);
    if (edit === 3) delete holder[key];
    else if (edit === 2 && !Array.isArray(holder))
      Object.defineProperty(holder, random.pick(WORDS), {
        value: anyJson(random),
        enumerable: true,
        writable: true,
        configurable: true,
      });
    else holder[key] = anyJson(random);
  }
  return root.message;
}

/** `bytes` with a stretch replaced by noise, by syntax or by nothing. */
export function spoilBytes(random, bytes) {
  const start = random.below(bytes.length);
  const end = random.pick([start, start + 1, bytes.length]);
  const noise = random.pick([random.several(40, () => random.below(256)), random.pick(SPLINTERS), ""]);
  return Buffer.concat([bytes.subarray(0, start), Buffer.from(noise), bytes.subarray(end)]);
}

/** The status and headers of a response, with one thing changed. */
export function spoilHead(random, { status, headers }) {
  if (random.below(2))
    return { status: random.pick([202, 301, 307, 400, 401, 403, 404, 405, 429, 500, 503]), headers };
  const name = random.pick([
    "content-type",
    "content-length",
    "mcp-session-id",
    "retry-after",
    "www-authenticate",
  ]);
  const value = random.pick(["", "-1", "1e99", "\xff;=,", "text/event-stream", "application/json"]);
  return { status, headers: { ...headers, [name]: value } };
}
