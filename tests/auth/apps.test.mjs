// Small apps, installed from the tarball outside the checkout. The first two run against oidc-provider and the official server SDK.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { ensureRuntime } from "../../scripts/lib/toolchain.mjs";
import { createApp } from "../packaging/support/app.mjs";
import { startWorkerd } from "../packaging/support/workerd.mjs";
import { answerConsent } from "./support/authorization-server.mjs";
import { startServers } from "./support/servers.mjs";

const app = await createApp(["wrangler"]);
cpSync(new URL("apps", import.meta.url), app.folder, { recursive: true });

test("a backend of two processes signs in two users and keeps them apart", async (t) => {
  const { authorization, server } = await startServers(t);
  const command = (port) => ["node", "backend.mjs", port, server.url, "users"];
  const [one, two] = [await app.start(t, command), await app.start(t, command)];
  const visit = async (origin, user, path) =>
    (await fetch(origin + path, { headers: { "x-user": user } })).json();
  const consent = async (user) => {
    const { value } = await visit(one, user, "/sign-in");
    const callback = await answerConsent("allow", user)(new URL(value));
    return callback.pathname + callback.search;
  };
  const needsSignIn = { signInNeeded: true, server: server.url };

  assert.deepEqual((await visit(one, "ada", "/whoami")).data, needsSignIn);
  const [ada, bob] = await Promise.all([consent("ada"), consent("bob")]);
  assert.match((await visit(two, "bob", ada)).message, /No sign-in is waiting/);
  const finished = await Promise.all([
    visit(one, "ada", ada),
    visit(two, "ada", ada),
    visit(two, "bob", bob),
  ]);
  assert.equal(finished.filter(({ value }) => value?.server === server.url).length, 2);
  assert.equal(authorization.count("token"), 2);

  // A refresh token that is used twice revokes its grant.
  await authorization.expireAccessTokens();
  const calls = [one, two, one, two].flatMap((origin) => ["ada", "bob"].map((user) => [origin, user]));
  const answers = await Promise.all(calls.map(([origin, user]) => visit(origin, user, "/whoami")));
  assert.deepEqual(
    answers,
    calls.map(([, user]) => ({ value: user })),
  );
  assert.equal(authorization.refreshes(), 2);

  // One process learns of the missing scope, and the other asks for it.
  assert.deepEqual((await visit(two, "ada", "/write")).data, needsSignIn);
  await visit(two, "ada", await consent("ada"));
  assert.deepEqual(await visit(one, "ada", "/write"), { value: "write done" });

  await visit(one, "ada", "/sign-out");
  assert.deepEqual((await visit(two, "ada", "/whoami")).data, needsSignIn);
  assert.deepEqual(await visit(two, "bob", "/whoami"), { value: "bob" });
});

test("a command-line tool is still signed in to two servers at its second run", async (t) => {
  const worlds = [await startServers(t), await startServers(t, { dpop: true })];
  async function run() {
    const args = ["cli.mjs", "credentials", ...worlds.map(({ server }) => server.url)];
    const child = spawn("node", args, { cwd: app.folder, stdio: ["ignore", "pipe", "inherit"] });
    t.after(() => child.kill());
    const [exited, pages, answers] = [once(child, "exit"), [], []];
    for await (const line of createInterface(child.stdout)) {
      (URL.canParse(line) ? pages : answers).push(line);
      // Both sign-ins are waiting before either is answered.
      if (pages.length !== 2 || answers.length > 0) continue;
      for (const page of pages) await fetch(await answerConsent("allow", "ada")(new URL(page)));
    }
    return { pages: pages.length, answers, code: (await exited)[0] };
  }

  assert.deepEqual(await run(), { pages: 2, answers: ["ada", "ada"], code: 0 });
  await Promise.all(worlds.map(({ authorization }) => authorization.expireAccessTokens()));
  assert.deepEqual(await run(), { pages: 0, answers: ["ada", "ada"], code: 0 });
});

const USERS = ["ada", "bob", "cy", "ada", "bob", "cy"];
const ownToken = (user) => `Bearer ${user}/${user}`;

for (const [name, command] of Object.entries({
  "Node 20": [ensureRuntime("node-20", "nodejs=20", "node")],
  Deno: [ensureRuntime("deno", "deno", "deno"), "run", "--allow-all"],
  Bun: [ensureRuntime("bun", "bun", "bun")],
})) {
  test(`${name}: one provider keeps its users apart`, async () => {
    assert.deepEqual(await app.outcome(...command, "many-users-at-once.js", ...USERS), USERS.map(ownToken));
  });
}

test("workerd: one provider keeps its users apart, and outlives a request that ends in mid-sign-in", async (t) => {
  const origin = await startWorkerd(t, app, "many-users.js");
  const visit = async (path) => (await fetch(origin + path, { signal: AbortSignal.timeout(30_000) })).text();
  assert.deepEqual(await Promise.all(USERS.map((user) => visit(`/?user=${user}`))), USERS.map(ownToken));
  assert.equal(await visit("/abandon?user=di"), "left");
  assert.equal(await visit("/?user=di"), ownToken("di"));
});
