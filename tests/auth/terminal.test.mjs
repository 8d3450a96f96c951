// fileStore() and loopback().
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { fileStore, loopback } from "mcp-wasm-client/node";
import { listen } from "../support/listen.mjs";
import { answerConsent } from "./support/authorization-server.mjs";
import { SERVER, scripted, TOKEN_ENDPOINT } from "./support/scripted.mjs";
import { startServers } from "./support/servers.mjs";

function newFolder(t) {
  const parent = mkdtempSync(join(tmpdir(), "file-store-"));
  t.after(() => rmSync(parent, { recursive: true }));
  return join(parent, "credentials");
}

function inProcess(t, folder, source) {
  const opening = `const store = (await import("mcp-wasm-client/node")).fileStore(${JSON.stringify(folder)});`;
  const child = spawn("node", ["--input-type=module", "-e", opening + source], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  t.after(() => child.kill("SIGKILL"));
  return child;
}

test("a file store takes any key, and keeps its files private and inside its folder", async (t) => {
  const folder = newFolder(t);
  const store = fileStore(folder);
  assert.equal(await store.get("absent"), undefined);
  await store.delete("absent");
  const keys = ["../outside", "A", "a", "", "x".repeat(5000), "\ud800", "\ud801"];
  const textFor = (key) => `é ${JSON.stringify(key)}`;
  for (const key of keys) await store.set(key, textFor(key));
  for (const key of keys) assert.equal(await fileStore(folder).get(key), textFor(key));
  const modes = readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777);
  assert.deepEqual([statSync(folder).mode & 0o777, ...modes], [0o700, ...keys.map(() => 0o600)]);
  for (const key of keys) await store.delete(key);
  assert.deepEqual(readdirSync(folder), []);
  assert.throws(() => fileStore(""), { kind: "usage" });
});

test("a reader never sees half a write", async (t) => {
  const folder = newFolder(t);
  const store = fileStore(folder);
  const values = ["a", "b", "c"].map((letter) => letter.repeat(2_000_000));
  await store.set("key", values[0]);
  const writer = inProcess(
    t,
    folder,
    `for (const letter of "abc") await store.set("key", letter.repeat(2e6));`,
  );
  while (writer.exitCode === null) assert.ok(values.includes(await store.get("key")));
  assert.ok((await store.get("key")) === values[2]);
});

test("what is done to a key takes effect in the order of the calls, even after one that fails", async (t) => {
  const store = fileStore(newFolder(t));
  const outcomes = await Promise.allSettled([
    store.set("key", "long".repeat(1_000_000)),
    store.set("key", undefined),
    store.set("key", "short"),
    store.get("key"),
    store.delete("key"),
  ]);
  assert.deepEqual([outcomes[1].status, outcomes[3].value], ["rejected", "short"]);
  assert.equal(await store.get("key"), undefined);
});

test("signing out deletes the tokens that a process was writing when it died", async (t) => {
  const [world, folder] = [scripted(), newFolder(t)];
  const auth = world.oauth({ store: fileStore(folder), clientId: "app" });
  await auth.signIn(SERVER);
  const [record] = readdirSync(folder).filter((name) => !name.includes("."));
  writeFileSync(join(folder, `${record}.${crypto.randomUUID()}`), readFileSync(join(folder, record)));
  await auth.signOut(SERVER);
  assert.deepEqual(
    readdirSync(folder).filter((name) => !name.includes(".lock")),
    [],
  );
});

test("providers that each open one folder hear of each other's changes, and of no other folder's", async (t) => {
  const [world, folder, heard] = [scripted(), newFolder(t), []];
  const provider = (path) => world.oauth({ store: fileStore(path) });
  t.after(provider(`${folder}/`).on("change", ({ signedIn }) => heard.push(signedIn)));
  await provider(folder).signIn(SERVER);
  await provider(newFolder(t)).signIn(SERVER);
  await provider(folder).signOut(SERVER);
  assert.deepEqual(heard, [true, false]);
});

test("processes take turns under the lock", async (t) => {
  const folder = newFolder(t);
  const count = `
    const add = async () => store.set("n", String(Number((await store.get("n")) ?? 0) + 1));
    await Promise.all(Array.from({ length: 10 }, () => store.lock("n", add)));`;
  await Promise.all([1, 2, 3].map(() => once(inProcess(t, folder, count), "exit")));
  assert.equal(await fileStore(folder).get("n"), "30");
  assert.equal(readdirSync(folder).length, 1);
});

for (const [how, lose] of Object.entries({
  "was killed": (child) => child.kill("SIGKILL"),
  "has long been silent"(child, folder) {
    child.kill("SIGSTOP");
    for (const name of readdirSync(folder, { recursive: true })) utimesSync(join(folder, name), 0, 0);
  },
})) {
  test(`the lock of a process that ${how} is taken over, and not before`, async (t) => {
    const folder = newFolder(t);
    const hold = `process.stdin.resume(); await store.lock("n", () => new Promise(() => console.log("held")));`;
    const child = inProcess(t, folder, hold);
    await once(child.stdout, "data");
    let entered = false;
    const turn = fileStore(folder).lock("n", async () => (entered = true));
    await pause(150);
    assert.equal(entered, false);
    lose(child, folder);
    await turn;
    assert.equal(entered, true);
  });
}

const isListening = (url) => fetch(url).then(Boolean, () => false);

test("loopback listens only during a sign-in, and only the right state ends it", async () => {
  const world = scripted();
  let show;
  const shown = new Promise((resolve) => (show = resolve));
  const options = await loopback({ open: show });
  assert.equal(await isListening(options.redirectUri), false);

  const signedIn = world.oauth(options).signIn(SERVER);
  const state = (await shown).searchParams.get("state");
  for (const path of [
    "/favicon.ico",
    "/callback?code=c",
    "/callback?code=c&state=other",
    `/?state=${state}`,
  ]) {
    assert.equal((await fetch(new URL(path, options.redirectUri))).status, 404);
  }
  const page = await fetch(`${options.redirectUri}?code=c&state=${state}`);
  assert.match(await page.text(), /close this tab/);
  await signedIn;
  assert.equal(await isListening(options.redirectUri), false);
});

test("an aborted or failed sign-in frees the port, and a port in use is named", async (t) => {
  const [world, abort] = [scripted(), new AbortController()];
  const options = await loopback({ open: () => abort.abort() });
  await assert.rejects(world.oauth(options).signIn(SERVER, abort), { name: "AbortError" });
  while (await isListening(options.redirectUri)) await pause(10);

  const failing = await loopback({ open: () => Promise.reject(new Error("no display")) });
  await assert.rejects(world.oauth(failing).signIn(SERVER), { message: /no display/ });
  assert.equal(await isListening(failing.redirectUri), false);

  const taken = await listen();
  t.after(taken.stop);
  const port = Number(new URL(taken.origin).port);
  await assert.rejects(world.oauth(await loopback({ port, open: assert.fail })).signIn(SERVER), {
    message: new RegExp(`port ${port}.*EADDRINUSE`),
  });
  await assert.rejects(loopback({ port: "80" }), { kind: "usage" });
});

const hasIpv6 = Object.values(networkInterfaces()).some((all) =>
  all.some(({ address }) => address === "::1"),
);

for (const [registered, reachedAt] of [
  ["http://localhost:PORT/oauth/callback", "127.0.0.1"],
  ["http://localhost:PORT/oauth/callback", "[::1]"],
  ["http://[::1]:PORT/é?app=notes", "[::1]"],
  ["http://127.0.0.1:PORT", "127.0.0.1"],
]) {
  const skip = reachedAt === "[::1]" && !hasIpv6;
  test(`a client registered as ${registered} is called back at ${reachedAt}`, { skip }, async () => {
    const world = scripted();
    const redirectUri = registered.replace("PORT", new URL((await loopback()).redirectUri).port);
    function open({ searchParams }) {
      const callback = Object.assign(new URL(searchParams.get("redirect_uri")), { hostname: reachedAt });
      callback.searchParams.set("code", "c");
      callback.searchParams.set("state", searchParams.get("state"));
      return fetch(callback);
    }
    await world.oauth({ ...(await loopback({ redirectUri, open })), clientId: "app" }).signIn(SERVER);
    assert.equal(world.sentTo(TOKEN_ENDPOINT)[0].form.redirect_uri, redirectUri);
  });
}

test("a redirectUri without a port is given one, and one that is not on this machine is refused", async () => {
  const resolved = async (options) => (await loopback(options)).redirectUri;
  assert.match(await resolved({ redirectUri: "http://localhost" }), /^http:\/\/localhost:\d+$/);
  assert.equal(await resolved({ redirectUri: "http://localhost/a", port: 81 }), "http://localhost:81/a");
  await assert.rejects(resolved({ redirectUri: "http://localhost:82/a", port: 81 }), { message: /differs/ });
  for (const redirectUri of [
    "https://localhost:81/",
    "http://app.example/",
    "http://localhost.example/",
    "http://localhost:81@app.example/",
    "http://0.0.0.0:81/",
    "http://localhost:99999/",
    "http://localhost/#a",
    "/callback",
    7,
  ]) {
    await assert.rejects(resolved({ redirectUri }), { kind: "usage", message: /`redirectUri` must/ });
  }
});

test("over SSH, the user pastes the address that the browser could not reach", async (t) => {
  const { server } = await startServers(t);
  const app = fileURLToPath(new URL("apps/paste.mjs", import.meta.url));
  const child = spawn("node", [app, newFolder(t), server.url], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const [page] = (await lines.next()).value.match(/http\S+/);
  child.stdin.write(` ${await answerConsent("allow", "ada")(new URL(page))} \n`);
  assert.match((await Array.fromAsync(lines)).at(-1), /ada$/);
});

test("by default the page is printed, and handed whole to the system's opener", async (t) => {
  const bin = join(newFolder(t), "..");
  const opened = join(bin, "opened");
  for (const name of ["xdg-open", "open"]) {
    writeFileSync(join(bin, name), `#!/bin/sh\nprintf %s "$1" > "$0.url" && mv "$0.url" "${opened}"`, {
      mode: 0o700,
    });
  }
  const { PATH } = process.env;
  process.env.PATH = bin + delimiter + PATH;
  t.after(() => Object.assign(process.env, { PATH }));
  const printed = t.mock.method(console, "error", () => {});

  const [url, abort] = [new URL("https://login.example/authorize?a=1&state=$HOME"), new AbortController()];
  const waiting = (await loopback()).authorize(url, abort);
  while (!existsSync(opened)) await pause(10);
  abort.abort();
  await assert.rejects(waiting, { name: "AbortError" });
  assert.equal(readFileSync(opened, "utf8"), url.href);
  assert.ok(printed.mock.calls[0].arguments[0].includes(url.href));
});
