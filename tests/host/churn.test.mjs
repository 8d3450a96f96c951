// Random changes to a host while it is busy, from the app, its listeners and its servers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createHost } from "mcp-wasm-client/host";
import { seeded } from "../support/seeded.mjs";
import { fakeServer, said, tool } from "./support.mjs";

const NAMES = ["a", "b"];

async function churn(seed, cache) {
  const { pick } = seeded(seed);
  const delay = () => pick([() => {}, () => Promise.resolve(), nextTurn, () => nextTurn().then(nextTurn)])();
  const servers = new Map();
  for (const name of NAMES) {
    const server = fakeServer([tool("t")], {
      "tools/list": async () => {
        await delay();
        return { tools: server.tools };
      },
      "tools/call": async () => {
        await delay();
        return said("done");
      },
    });
    servers.set(name, server);
  }
  const configOf = (name) => ({ transport: servers.get(name).transport, lazy: pick([true, false]) });
  const host = await createHost({
    servers: Object.fromEntries(NAMES.map((name) => [name, configOf(name)])),
    cache,
    approvals: new Map(),
    patience: 0,
    approve: () => Promise.resolve(delay()).then(() => pick([true, false, "always"])),
  });

  const [pending, errors, lastStatus] = [[], [], new Map()];
  let [calls, audits] = [0, 0];
  const whileOpen = (name, act) => servers.get(name).open.size > 0 && act(servers.get(name));
  function call(name) {
    calls++;
    return host.callTool({ server: name, name: "t" });
  }
  const actions = [
    call,
    call,
    (name) => host.addServer(name, configOf(name)),
    (name) => host.removeServer(name),
    (name) => host.reconnect(name),
    (name) => host.setServerEnabled(name, pick([true, true, false])),
    (name) => host.setToolEnabled(name, "t", pick([true, true, false])),
    (name) => host.forgetApproval(name),
    (name) => whileOpen(name, (server) => server.setTools([tool("t", { title: pick(["x", "y"]) })])),
    () => host.tools("anthropic"),
    () => host.prompts(),
  ];
  const act = () =>
    pending.push((async () => pick(actions)(pick(NAMES)))().catch((error) => errors.push(error)));
  let reactions = 20;
  for (const event of ["status", "toolsChanged", "audit"]) host.on(event, () => reactions-- > 0 && act());
  host.on("status", (state) => lastStatus.set(state.name, state));
  host.on("audit", () => audits++);

  for (let step = 0; step < 60; step++) {
    act();
    await delay();
  }
  reactions = 0;
  await Promise.all(pending);
  await host.settled();
  await nextTurn();
  for (const state of host.servers()) {
    assert.equal(lastStatus.get(state.name) ?? state, state, `seed ${seed}`);
    assert.equal(servers.get(state.name).open.size, Number(state.status === "connected"), `seed ${seed}`);
  }
  await host.close();
  const unexpected = errors.filter(({ kind }) => !["usage", "closed", "denied"].includes(kind));
  const open = NAMES.map((name) => servers.get(name).open.size);
  assert.deepEqual({ seed, unexpected, audits, open }, { seed, unexpected: [], audits: calls, open: [0, 0] });
}

test("whatever happens, every promise settles, every call is audited, and no client is left open", async () => {
  const cache = new Map();
  for (let seed = 1; seed <= 40; seed++) await churn(seed, cache);
});
