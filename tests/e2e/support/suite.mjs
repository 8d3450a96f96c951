// The one suite of behaviours, and what runs it over a route, in Node or in a page.
import { assert } from "chai";
import { connect } from "mcp-wasm-client";
import callbacks from "../behaviours/callbacks.mjs";
import calls from "../behaviours/calls.mjs";
import capabilities from "../behaviours/capabilities.mjs";
import endings from "../behaviours/endings.mjs";
import notifications from "../behaviours/notifications.mjs";
import { collect } from "./helpers.mjs";

const BEHAVIOURS = { ...calls, ...capabilities, ...callbacks, ...notifications, ...endings };

export const behavioursOf = (route) =>
  Object.keys(BEHAVIOURS).filter((name) => BEHAVIOURS[name].applies?.(route) ?? true);

/** Records what is sent through a transport, or through each that a factory makes. */
function tapped(target, sent) {
  if (typeof target === "string") return target;
  if (typeof target === "function") return async () => tapped(await target(), sent);
  const send = target.send.bind(target);
  target.send = (message, ...rest) => {
    sent.push(JSON.parse(JSON.stringify(message)));
    return send(message, ...rest);
  };
  return target;
}

/**
 * Connects the client that a route's behaviours share; `target()` gives connect()'s first argument.
 * A behaviour gets that `client`, sets its callbacks in `answers`, reads events from `heard(event)`, and can
 * `open(options)` a client of its own. It fails if it leaves a warning unread.
 */
export async function startSuite({ revision, options: common }, target) {
  const sent = [];
  const dial = (options) => connect(tapped(target(), sent), { ...common, ...options });
  let answers;
  const client = await dial({
    onSampling: (...args) => answers.onSampling(...args),
    onElicitForm: (...args) => answers.onElicitForm(...args),
    onElicitUrl: (...args) => answers.onElicitUrl(...args),
    samplingTools: true,
    roots: [{ uri: "file:///work" }],
  });
  const warnings = collect(client, "warning");

  async function run(name) {
    const cleanups = [];
    const heard = (event) => {
      if (event === "warning") return warnings;
      const values = [];
      cleanups.push(client.on(event, (value) => values.push(value)));
      return values;
    };
    const open = async (options) => {
      const own = await dial(options);
      cleanups.push(() => own.close());
      return own;
    };
    answers = {};
    try {
      await BEHAVIOURS[name]({ client, revision, answers, heard, open });
      assert.deepEqual(
        warnings.map(({ message }) => message),
        [],
      );
    } finally {
      warnings.length = 0;
      for (const cleanup of cleanups) await cleanup();
    }
  }
  return { run, stop: () => client.close().then(() => sent) };
}
