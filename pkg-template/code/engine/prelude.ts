// What a script finds in its world. These functions run in QuickJS, from their source text, so they import nothing.

/** Only strings and numbers cross, and each string is JSON, since the engine ends a string at a NUL. */
export type Outside = [
  call: (name: string, args: string) => number,
  log: (text: string) => void,
  finish: (text: string, hasUnheardFailure: number) => void,
  fail: (message: string, stack: string) => void,
];

/** Makes JSON read an integer beyond 2^53 as a BigInt, and write a BigInt as its digits. */
export function keepLongIntegers() {
  const { parse, stringify } = JSON;
  // While the engine reads or writes it, such an integer is a string that begins with this.
  const mark = `integer${Math.random().toString(36).slice(2)}:`;
  const marked = new RegExp(`"${mark}(-?\\d+)"`, "g");
  const isLong = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));

  JSON.parse = (source, reviver) => {
    const text = String(source);
    if (!/(?:^|[\s:,[])-?\d{16}/.test(text)) return parse(text, reviver);
    const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
    const quoted = text.replace(tokens, (token) =>
      token.length > 15 && isLong(token) ? `"${mark}${token}"` : token,
    );
    return parse(quoted, function (key, read) {
      const value =
        typeof read === "string" && read.startsWith(mark) ? BigInt(read.slice(mark.length)) : read;
      return reviver ? reviver.call(this, key, value) : value;
    });
  };

  let hasMarks = false;
  Object.defineProperty(BigInt.prototype, "toJSON", {
    configurable: true,
    writable: true,
    value() {
      hasMarks = true;
      return mark + this;
    },
  });
  JSON.stringify = (...args: unknown[]) => {
    const text = Reflect.apply(stringify, JSON, args);
    return hasMarks ? text?.replace(marked, "$1") : text;
  };
}

/** Defines `tools` and `console`, and returns the functions with which the worker drives the script. */
export function prelude(...[call, log, finish, fail]: Outside) {
  const { parse, stringify } = JSON;
  type Waiting = { resolve(value: unknown): void; reject(error: Error): void; error: Error; json: string };
  const waiting = new Map<number, Waiting>();
  const [failed, heard] = [new Set<Call>(), new WeakSet<Call>()];

  /** The engine does not tell of a rejection that nothing handles. `await` calls `then` of a subclass. */
  class Call extends Promise<unknown> {
    static override get [Symbol.species]() {
      return Promise;
    }

    constructor(...args: ConstructorParameters<typeof Promise<unknown>>) {
      super(...args);
      super.then(undefined, () => failed.add(this));
    }

    // biome-ignore lint/suspicious/noThenProperty: It is a promise.
    override then<Value, Other>(...handlers: unknown[]): Promise<Value | Other> {
      heard.add(this);
      return Reflect.apply(Promise.prototype.then, this, handlers);
    }
  }

  function refuseRounded(key: string, value: unknown) {
    // From 1e21 up, JSON has an exponent, which claims no exact digits.
    if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER || Math.abs(value) >= 1e21)
      return value;
    throw new RangeError(
      `${key} is beyond 2^53, and may have lost digits. Write it as a BigInt, such as 123n.`,
    );
  }

  const stubOf =
    (name: string) =>
    (args: unknown = {}) =>
      new Call((resolve, reject) => {
        // The error is made now, for its stack. The JSON is kept, so that calls which wait count as memory.
        const [error, json] = [new Error(`${name}: `), stringify(args, refuseRounded) ?? "null"];
        waiting.set(call(stringify(name), json), { resolve, reject, error, json });
      });

  /** JSON would write each of these as `{}`. */
  function readable(_: string, value: unknown) {
    if (value instanceof Map || value instanceof Set) return [...value];
    return value instanceof Error || value instanceof Promise ? String(value) : value;
  }

  const show = (value: unknown): string =>
    typeof value === "object" && !(value instanceof Error) ? stringify(value, readable) : String(value);

  const hasUnheardFailure = () => [...failed].some((call) => !heard.has(call));

  const print = (...values: unknown[]) => log(stringify(`${values.map(show).join(" ")}\n`));
  const console = { log: print, info: print, warn: print, error: print, debug: print };

  function follow(running: Promise<unknown>) {
    running
      .then((value) => finish(stringify(value === undefined ? "" : show(value)), Number(hasUnheardFailure())))
      .catch((error) => fail(stringify(show(error)), stringify(String(error?.stack ?? ""))));
  }

  return {
    define(names: string) {
      const known = Object.fromEntries(parse(names).map((name: string) => [name, stubOf(name)]));
      // The host answers for any other tool's name, as it would answer a model.
      const tools = new Proxy(known, {
        get: (_, name) =>
          Reflect.get(known, name) ??
          (typeof name === "string" && name.includes("_") ? stubOf(name) : undefined),
      });
      Object.assign(globalThis, { tools, console });
    },
    follow,
    followProgram: (running: Promise<{ value: unknown }>) =>
      follow(running.then(async ({ value }) => void (await value))),
    settle(id: number, isError: number, json: string) {
      const { resolve, reject, error } = waiting.get(id) as Waiting;
      waiting.delete(id);
      try {
        if (!isError) return resolve(parse(json));
        error.message += parse(json);
      } catch (cause) {
        error.message += cause;
      }
      reject(error);
    },
    where: () => new Error().stack,
  };
}
