// Whatever a server sends, at any position of the protocol, every call settles and nothing panics.
// GARBAGE_ROUNDS=200 tries more than the default.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, McpError } from "mcp-wasm-client";
import { seeded } from "../support/seeded.mjs";
import { CALLBACKS, CALLS } from "./garbage/dialogue.mjs";
import { spoilBytes, spoilHead, spoilJson } from "./garbage/spoil.mjs";
import { WIRES } from "./garbage/wires.mjs";
import { inTime } from "./scenario.mjs";

const ROUNDS = Number(process.env.GARBAGE_ROUNDS ?? 10);
const AT_ONCE = 100;
const EVENTS = ["toolsChanged", "resourceUpdated", "log", "message"];

/** Runs the whole dialogue, and returns every error and warning. */
async function converse(wire, tamper, settings) {
  const errors = [];
  const note = (error) => void errors.push(error);
  const [server, options] = wire(tamper);
  const client = await connect(server, { ...options, ...CALLBACKS, ...settings }).catch(note);
  if (!client) return errors;
  client.on("warning", note);
  for (const event of EVENTS) client.on(event, () => {});
  await CALLS[0](client).catch(note);
  await Promise.all(CALLS.slice(1).map((call) => call(client).catch(note)));
  await client.close();
  return errors;
}

const intact = (message, frame) => Buffer.from(frame(JSON.stringify(message) ?? ""));

/** Spoils what is sent at `target`, in one way. */
function tampering(target, seed, spoiled) {
  const random = seeded(Math.imul(seed, 0x9e3779b1));
  const way = random.pick(["json", "json", "json", "bytes", "head"]);
  return {
    head: (position, head) => (position === target && way === "head" ? spoilHead(random, head) : head),
    message(position, message, frame) {
      if (position !== target || way === "head") return intact(message, frame);
      spoiled.add(position);
      return way === "json"
        ? intact(spoilJson(random, message), frame)
        : spoilBytes(random, intact(message, frame));
    },
  };
}

/** The positions of an untouched dialogue, which must go as planned. */
async function positionsOf(wire) {
  const positions = new Set();
  const errors = await converse(wire, {
    head: (_, head) => head,
    message: (position, message, frame) => positions.add(position) && intact(message, frame),
  });
  const unplanned = errors.filter(({ code, status }) => code !== -32602 && status !== 405);
  assert.deepEqual(unplanned, []);
  return [...positions];
}

for (const [name, wire] of Object.entries(WIRES)) {
  test(`garbage never panics the client or leaves a call unsettled (${name})`, async (t) => {
    const positions = await inTime(positionsOf(wire));
    const trials = positions.flatMap((position, index) =>
      Array.from({ length: ROUNDS }, (_, round) => [position, round * 100 + index]),
    );
    const spoiled = new Set();
    t.diagnostic(`${trials.length} dialogues, spoiled at ${positions.length} positions`);

    async function lane() {
      while (trials.length) {
        const [position, seed] = trials.pop();
        const label = `${position}, seed ${seed}`;
        const settings = { timeout: 1500, limits: { maxTotalTimeMs: 3000 } };
        for (const error of await inTime(
          converse(wire, tampering(position, seed, spoiled), settings),
          label,
        )) {
          assert.ok(error instanceof McpError && error.kind !== "internal", `${label}: ${error?.stack}`);
        }
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
    assert.ok(spoiled.size >= 18, `only ${[...spoiled]} were reached`);
    assert.deepEqual(await inTime(positionsOf(wire)), positions);
  });
}
