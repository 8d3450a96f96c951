// fixtures/stores-0.1.0.json has what release 0.1.0 wrote. Users have such records on disk: never edit them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { clientCredentials } from "mcp-wasm-client/auth";
import { call, ISSUER, SERVER, scripted, TOKEN_ENDPOINT } from "./support/scripted.mjs";

const STORES = JSON.parse(readFileSync(new URL("fixtures/stores-0.1.0.json", import.meta.url)));

const KINDS = {
  "a Map": (map) => map,
  "an app's own store": (map) => ({
    get: async (key) => map.get(key),
    set: async (key, value) => map.set(key, value),
    delete: async (key) => map.delete(key),
  }),
};

const service = (_world, store) =>
  clientCredentials({ store, issuer: ISSUER, clientId: "app", clientSecret: "hunter2" });
const user = (options) => (world, store) => world.oauth({ store, ...options });

for (const [kind, wrap] of Object.entries(KINDS)) {
  for (const [name, provider, server, client] of [
    ["registered itself", user(), SERVER, `Basic ${btoa("dynamic:issued")}`],
    ["registered in advance", user({ clientId: "app" }), SERVER, "app"],
    ["service", service, SERVER, `Basic ${btoa("app:hunter2")}`],
    ["tenant", user(), `${SERVER}?tenant=a`, "registered"],
  ]) {
    test(`"${name}" in ${kind} is used unchanged, and a refresh keeps every field`, async () => {
      const [world, map] = [scripted(), new Map(Object.entries(STORES[name]))];
      world.routes[server] = world.answer;
      world.valid.add("access-1");
      const connected = await world.connect(provider(world, wrap(map)), server);
      assert.deepEqual(Object.fromEntries(map), STORES[name]);

      world.valid.clear();
      await call(connected);
      const [{ form, headers }] = world.sentTo(TOKEN_ENDPOINT);
      assert.deepEqual(
        [form.refresh_token, headers.get("authorization") ?? form.client_id],
        ["refresh-1", client],
      );
      for (const [key, text] of Object.entries(STORES[name])) {
        const lasting = ({ expiresAt, renewAt, owner, signInId, ...rest }) => rest;
        assert.deepEqual(lasting(JSON.parse(map.get(key))), lasting(JSON.parse(text)));
      }
      assert.deepEqual(world.visits, []);
    });
  }

  for (const name of ["refresh refused", "key lost"]) {
    test(`"${name}" in ${kind} is signed out, and keeps its registration and scopes`, async () => {
      const world = scripted();
      const auth = world.oauth({ store: wrap(new Map(Object.entries(STORES[name]))) });
      assert.equal(await auth.isSignedIn(SERVER), false);
      await world.connect(auth);
      assert.deepEqual([world.visits[0].scope, world.sentTo(`${ISSUER}/register`)], ["files mail", []]);
    });
  }
}
