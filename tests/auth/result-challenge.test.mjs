// Servers made for ChatGPT let anyone in, and put their challenge in the result of a tool that needs an account.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { createHost } from "mcp-wasm-client/host";
import { call, json, SERVER, scripted, TOKEN_ENDPOINT } from "./support/scripted.mjs";

const refused = (challenges) => ({
  isError: true,
  content: [{ type: "text", text: "No account is linked." }],
  _meta: { "mcp/www_authenticate": challenges },
});

/** `instead` gives the result for a call without a valid token. `calls` has the token of each call. */
function openServer(instead = (challenge) => refused([challenge])) {
  const world = Object.assign(scripted(), { calls: [] });
  world.routes[SERVER] = async ({ headers, body }) => {
    const { id, method, params } = JSON.parse(body);
    const token = headers.get("authorization")?.split(" ")[1];
    const answer = (result) => json({ jsonrpc: "2.0", id, result: { resultType: "complete", ...result } });
    if (method !== "tools/call") {
      const tools = [{ name: "read", inputSchema: { type: "object" } }];
      return answer({ supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, tools });
    }
    world.calls.push(token);
    return answer(world.valid.has(token) ? { content: [] } : await instead(world.challenge, params.name));
  };
  return world;
}

for (const [shape, spell] of Object.entries({
  "a list": (challenge) => ["Basic realm=x", challenge],
  "a string": (challenge) => challenge,
  "words that no header may hold": (challenge) => [
    `${challenge}, error_description="ログイン\nしてください"`,
  ],
})) {
  test(`a challenge in ${shape} signs in for its scope, and repeats the call`, async () => {
    const world = openServer((challenge) => refused(spell(`${challenge}, scope="notes"`)));
    assert.deepEqual((await call(await world.connect())).content, []);
    assert.deepEqual(world.calls, [undefined, "access-1"]);
    assert.equal(world.visits[0].scope, "notes");
  });
}

test("a token that is refused in a result is refreshed without the user", async () => {
  const world = openServer();
  const client = await world.connect();
  await call(client);
  world.valid.clear();
  await call(client);
  assert.deepEqual(world.calls.slice(2), ["access-1", "access-2"]);
  assert.equal(world.visits.length, 1);
});

test("a refusal that arrives after the sign-in is not held against the new token", async () => {
  const signedIn = Promise.withResolvers();
  const world = openServer(async (challenge, name) => {
    if (name === "slow") await signedIn.promise;
    return refused([challenge]);
  });
  const client = await world.connect();
  const slow = call(client, "slow");
  signedIn.resolve(await call(client));
  assert.deepEqual((await slow).content, []);
  assert.equal(world.sentTo(TOKEN_ENDPOINT).length, 1);
});

test("a server that takes no token is asked twice, and the app gets its words", async () => {
  const world = openServer();
  world.routes[TOKEN_ENDPOINT] = () => json({ access_token: "useless", token_type: "bearer" });
  assert.equal((await call(await world.connect())).content[0].text, "No account is linked.");
  assert.deepEqual(world.calls, [undefined, "useless"]);
});

test("in manual mode the call fails as after a 401, and works after signIn()", async () => {
  const world = openServer();
  const auth = world.oauth({ mode: "manual" });
  const client = await world.connect(auth);
  const error = await call(client).catch((error) => error);
  assert.deepEqual(error.data, { signInNeeded: true, server: SERVER });
  assert.doesNotMatch(error.message, /may have run/);
  await auth.signIn(SERVER);
  assert.deepEqual((await call(client)).content, []);
});

test("a host's call is approved once, and gets through the sign-in", async (t) => {
  const world = openServer();
  const approve = t.mock.fn(() => true);
  const clientOptions = { auth: world.oauth(), fetch: world.fetch };
  const host = await createHost({ servers: { notes: { url: SERVER } }, clientOptions, approve });
  t.after(() => host.close());
  assert.deepEqual((await host.callTool({ server: "notes", name: "read" })).content, []);
  assert.equal(approve.mock.callCount(), 1);
});

test("the result is the app's where no provider can help, or it is no error", async () => {
  const world = openServer((challenge, name) => ({ ...refused([challenge]), isError: name === "read" }));
  const client = await world.connect();
  const results = [
    await call(await connect(SERVER, { fetch: world.fetch })),
    await call(await world.connect({ token: () => "fixed" })),
    await client.callTool({ name: "read" }, { headers: { authorization: "Bearer own" } }),
    await call(client, "hint"),
  ];
  for (const { _meta } of results) assert.deepEqual(_meta["mcp/www_authenticate"], [world.challenge]);
  assert.deepEqual(world.calls, [undefined, "fixed", "own", undefined]);
  assert.deepEqual(world.visits, []);
});
