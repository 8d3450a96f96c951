// The pieces that timed rows are made of. This runs in a page and in Node alike.
import * as inputs from "./inputs.mjs";
import { memoryTransport } from "./server/replies.mjs";

export const SMALL_CALL = { name: "small", arguments: { a: 1, b: 2 } };

export function expect(actual, expected) {
  if (actual === expected) return;
  throw new Error(`wrong result: ${String(actual).slice(0, 100)}, not ${String(expected).slice(0, 100)}`);
}

export const expectDone = (result) => expect(result.content[0].text, "done");

/** Ways to reach the server, each a function of the context that `prepare` is given. */
export const over = {
  memory: (options) => () => memoryTransport(options),
  http: ({ client, origin }) => client.http(`${origin}/2026`),
  authorized: ({ client, origin }) => client.authorized(`${origin}/guarded`),
  sse: ({ client, origin }) => client.sse(`${origin}/sse`),
  websocket: ({ client, origin }) => client.websocket(`${origin.replace("http", "ws")}/socket`),
  stdio: ({ stdio }) => stdio(),
};

/** A row's `prepare`: connects and lists the tools, as an app would, and then sets `work` up. */
export const connected = (transport, work, options) => async (context) => {
  const session = await context.client.connect(await transport(context), options?.(context));
  await session.listTools();
  return { close: () => session.close(), ...(await work(session, context)) };
};

/** `repeat` calls, `inFlight` at a time. */
export const smallCalls =
  (repeat, inFlight = 1) =>
  (session) => {
    async function lane() {
      for (let count = 0; count < repeat / inFlight; count++) expectDone(await session.callTool(SMALL_CALL));
    }
    return { count: repeat, run: () => Promise.all(Array.from({ length: inFlight }, lane)) };
  };

export const repeated = (count, run, check) => ({
  count,
  async run() {
    const results = [];
    while (results.length < count) results.push(await run());
    return results;
  },
  check: (results) => results.forEach((result) => void check(result)),
});

export const blobs =
  (repeat) =>
  (session, { size }) => {
    const data = inputs.blob(size);
    const call = () => session.callTool({ name: "blob", arguments: { size } });
    return repeated(repeat, call, ({ content }) => expect(content[0].data, data));
  };

export function foreignText(session, { size }) {
  const text = inputs.foreignText(size);
  return {
    run: () => session.callTool({ name: "text", arguments: { size } }),
    check: ({ content }) => expect(content[0].text, text),
  };
}

export function progress(session, { size }) {
  let seen;
  return {
    run() {
      seen = 0;
      return session.callTool({ name: "progress", arguments: { size } }, ({ progress }) =>
        expect(progress, ++seen),
      );
    },
    check(result) {
      expectDone(result);
      expect(seen, size);
    },
  };
}

export function largeArguments(session, { size }) {
  const params = { name: "small", arguments: { rows: inputs.rows(size) } };
  return { run: () => session.callTool(params), check: expectDone };
}

/** Whether the client refuses a result that breaks the tool's `outputSchema`. */
export const checksRows = (session, tool, size) =>
  session.callTool({ name: tool, arguments: { size, broken: true } }).then(
    () => false,
    (error) => /schema/i.test(error.message),
  );

export function checkedRows(tool) {
  async function work(session, { size, name }) {
    const checks = await checksRows(session, tool, size);
    if (name === "ours") expect(checks, true);
    const last = JSON.stringify(inputs.rows(size).at(-1));
    const call = () => session.callTool({ name: tool, arguments: { size } });
    const check = ({ structuredContent: { rows } }) => expect(JSON.stringify(rows[size - 1]), last);
    return { ...repeated(Math.ceil(20_000 / size), call, check), note: checks ? undefined : "unchecked" };
  }
  return connected(over.memory(), work, ({ client }) => ({ validator: client.validatorForManyRows?.() }));
}

/** A row at its usual size and at ten times that. The size takes the place of # in its title. */
export function andTenTimes(row) {
  const sized = (size) => ({ ...row, size, title: row.title.replace("#", size.toLocaleString("en")) });
  return [sized(row.size), { ...sized(row.size * 10), id: `${row.id}-10x`, tenTimes: row.id }];
}
