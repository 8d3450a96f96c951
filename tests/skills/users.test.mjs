// One host for several users: each has their own skills, and their own consent.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { offerSkills } from "mcp-wasm-client/skills";
import { hostOf, run } from "../host/support.mjs";
import { front } from "../servers/front.mjs";
import { entryOf, main } from "./support.mjs";

const users = new AsyncLocalStorage();
const headers = () => (users.getStore() ? { "x-key": users.getStore() } : {});

/** Everyone has the same skill "git", and one that is named after their key. Nobody without a key gets in. */
async function serveByKey(t) {
  const server = await front((request, response, { id, method, params }) => {
    const key = request.headers["x-key"];
    if (!key) return response.writeHead(401).end();
    const filesOf = (name) => ({ "SKILL.md": main(name), "notes.md": `Notes on ${name}` });
    const skills = ["git", `of-${key}`].map((name) => entryOf(name, filesOf(name)));
    const [name, path] = params?.uri?.split("/").slice(2) ?? [];
    const extensions = { "io.modelcontextprotocol/skills": {} };
    const result = {
      "server/discover": {
        supportedVersions: ["2026-07-28"],
        capabilities: { tools: {}, resources: {}, extensions },
      },
      "tools/list": { tools: [] },
      "skills/list": { skills },
      "skills/get": { skill: skills.find(({ uri }) => uri === params?.uri) },
      "resources/read": { contents: [{ uri: params?.uri, text: filesOf(name)[path] }] },
    }[method];
    response.writeHead(200, { "content-type": "application/json" });
    response.end(
      JSON.stringify({ jsonrpc: "2.0", id, result: { ttlMs: 0, cacheScope: "private", ...result } }),
    );
  });
  t.after(server.stop);
  return server;
}

async function start(t, { addedBy, config, ...options }) {
  const server = await serveByKey(t);
  const asked = [];
  const approve = (_, { fingerprint }) => asked.push(fingerprint) && "always";
  const host = await users.run(addedBy, async () => {
    const { host } = await hostOf(t, { s: { url: server.url, ...config } }, options);
    await offerSkills(host, { approve });
    return host;
  });
  const call = async (tool, input, given) =>
    (await run(host, [[`skills__${tool}`, { server: "s", ...input }]], given))[0];
  return {
    host,
    server,
    asked,
    load: (skill, given) => call("load_skill", { skill }, given),
    read: (skill, given) => call("read_skill_file", { skill, path: "notes.md" }, given),
  };
}

const byContext = (user, act) => users.run(user, act);
const WAYS = {
  user: { addedBy: "ann", user: () => users.getStore(), clientOptions: { headers } },
  "user, on a host that nobody made": { user: () => users.getStore(), clientOptions: { headers } },
  "a headers function": { addedBy: "ann", clientOptions: { headers } },
  "a headers function, on a host that nobody made": { clientOptions: { headers } },
  "each turn's headers": {
    config: { headers: { "x-key": "service" } },
    as: (user, act) => act({ headers: { "x-key": user } }),
  },
};

for (const [way, { as = byContext, ...options }] of Object.entries(WAYS)) {
  test(`with ${way}, a skill is read as the asker, whose consent covers nobody else`, async (t) => {
    const { server, asked, load, read } = await start(t, options);
    for (const _ of [1, 2]) assert.match(await as("ann", (given) => load("git", given)), /Do it well/);
    assert.match(await as("ann", (given) => read("git", given)), /Notes on git/);
    assert.equal(asked.length, 1);

    assert.match(await as("bob", (given) => read("git", given)), /not loaded/);
    assert.match(await as("bob", (given) => load("of-ann", given)), /lists no skill/);
    assert.match(await as("bob", (given) => load("git", given)), /Do it well/);
    assert.equal(new Set(asked.filter(Boolean)).size, 2);
    const reads = server.requests.filter(({ message }) => message?.method === "resources/read");
    assert.deepEqual(
      reads.map(({ headers }) => headers["x-key"]),
      ["ann", "ann", "ann", "bob"],
    );
  });

  if (as !== byContext) continue;
  test(`with ${way}, a model is told only of its own user's skills`, async (t) => {
    const { host } = await start(t, options);
    for (const user of ["ann", "bob", "ann"]) {
      const listed = JSON.stringify(await as(user, () => host.tools("anthropic")));
      assert.deepEqual(listed.match(/About of-\w+/g), [`About of-${user}`]);
    }
  });
}

test("where the host cannot see who is asking, each file is asked about", async (t) => {
  const signed = (url, init) => fetch(url, { ...init, headers: { ...init.headers, ...headers() } });
  const { asked, load, read } = await start(t, { addedBy: "ann", clientOptions: { fetch: signed } });
  assert.match(await users.run("ann", () => load("git")), /Do it well/);
  assert.match(await users.run("bob", () => read("git")), /Notes on git/);
  assert.deepEqual(asked, [undefined, undefined]);
});
