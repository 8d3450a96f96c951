// Preloaded into each client. The suite starts them all at once, and one scenario times a reconnection,
// so they run one at a time.
import { mkdirSync, rmdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const CLIENT_TIMEOUT_MS = 60_000;
const turn = process.env.CONFORMANCE_TURN;

function takeTurn() {
  try {
    mkdirSync(turn);
    return true;
  } catch (error) {
    if (error.code === "EEXIST") return false;
    throw error;
  }
}

while (!takeTurn()) await sleep(100);
process.on("exit", () => rmdirSync(turn));
setTimeout(() => {
  throw new Error("The client did not finish.");
}, CLIENT_TIMEOUT_MS).unref();
