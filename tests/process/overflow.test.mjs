// An app's runaway recursion ends in a RangeError, and must not strike in the middle of wasm's work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fakeServer, hostOf, tool } from "../host/support.mjs";

const STEPS = {
  "reads the servers": (host) => [host.servers(), host.catalogue()],
  "adds a listener": (host) => host.on("status", () => {})(),
  "begins a call": (host) => host.settled(),
  "reads a client": (host) => host.client("s").snapshot(),
};

for (const [name, step] of Object.entries(STEPS)) {
  test(`a listener that recurses without end and ${name} stops no host`, async (t) => {
    const open = async () => (await hostOf(t, { s: fakeServer([tool("a")]) })).host;
    const works = async (host) => assert.ok((await host.callTool({ server: "s", name: "a" })).content);
    const bystander = await open();
    // Where the stack ends is a matter of chance, so each round starts a little deeper.
    for (let depth = 0; depth < 12; depth++) {
      const host = await open();
      const recurse = () => [step(host), recurse()];
      const stop = host.on("audit", () => Reflect.apply(recurse, undefined, new Array(7 * depth)));
      await works(host);
      stop();
      await works(host);
      await host.close();
      await works(bystander);
    }
  });
}
