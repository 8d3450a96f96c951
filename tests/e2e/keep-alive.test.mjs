// Probes of a real process and a real socket. tests/faults/liveness.test.mjs has the rules.

import assert from "node:assert/strict";
import { it } from "node:test";
import { ERAS } from "../servers/revisions.mjs";
import { serveWebSocket } from "../servers/websocket.mjs";
import { call, collect, until } from "./support/helpers.mjs";
import { isRunning, start } from "./support/processes.mjs";
import { scripted } from "./support/programs.mjs";
import { pair } from "./support/session.mjs";

const SIGNALS = { skip: process.platform === "win32" };
const QUICK = { keepAliveMs: 400 };

it("a process that has frozen is ended and replaced", SIGNALS, async (t) => {
  const { client, pids } = await start(t, scripted(), QUICK);
  const { pid } = await call(client, "about");
  process.kill(pid, "SIGSTOP");
  await until(() => pids().length > 1 && !isRunning(pid));
  assert.notEqual((await call(client, "about")).pid, pid);
});

it("a process that is deaf during a call is left to finish it", SIGNALS, async (t) => {
  const { client } = await start(t, scripted(), QUICK);
  const { pid } = await call(client, "about");
  process.kill(pid, "SIGSTOP");
  const messages = collect(client, "message");
  const pending = call(client, "about");
  await until(() => messages.filter(({ message }) => message.method === "ping").length >= 3);
  process.kill(pid, "SIGCONT");
  assert.equal((await pending).pid, pid);
});

for (const revision of ERAS) {
  it(`a WebSocket that has gone dead is replaced, ${revision}`, async (t) => {
    const { server, client } = await pair(t, serveWebSocket({ revision }), QUICK);
    const statuses = collect(client, "status");
    for (const socket of server.sockets) socket.pause();
    await until(() => statuses.length >= 2);
    assert.deepEqual(statuses.slice(0, 2), ["reconnecting", "connected"]);
    assert.deepEqual(await call(client, "echo", { a: 1 }), { a: 1 });
  });
}
