import assert from "node:assert/strict";
import { test } from "node:test";
import { fakeServer, hostOf, namesOf, run, tool } from "./support.mjs";

test("names are valid, unique, stable and lead back to their tool", async (t) => {
  const long = "x".repeat(100);
  const tools = [
    "a.b",
    "a_b",
    "a/b",
    "b__c",
    "c",
    "_c",
    "天气",
    "天氣",
    "__proto__",
    `${long}1`,
    `${long}2`,
  ].map((name) => tool(name));
  const names = ["a", "a_", "a__b", "a b", "a.b", "9", "", "服务", "__proto__", `${long}1`, `${long}2`];
  const servers = names.map((name) => [name, fakeServer(tools)]);
  const { host, audit } = await hostOf(t, Object.fromEntries(servers));
  const entries = host.catalogue();
  assert.equal(new Set(entries.map(({ name }) => name)).size, names.length * tools.length);
  for (const entry of entries) {
    assert.match(entry.name, /^[a-zA-Z_][a-zA-Z0-9_-]{0,62}$/);
    await run(host, [[entry.name]]);
    assert.deepEqual([audit.at(-1).server, audit.at(-1).tool], [entry.server, entry.tool.name]);
  }
  for (const name of names) {
    const alone = await hostOf(t, { [name]: fakeServer(tools.toReversed()) });
    const among = entries.filter(({ server }) => server === name).map((entry) => entry.name);
    assert.deepEqual((await namesOf(alone.host)).reverse(), among);
  }
});

test("a tool named after another's stand-in takes nothing from it", async (t) => {
  const server = fakeServer([tool("a.b")]);
  const { host } = await hostOf(t, { s: server });
  const [standIn] = await namesOf(host);
  server.setTools([tool("a.b"), tool(standIn.slice(3))]);
  assert.equal(new Set(await namesOf(host)).size, 2);
});

test("a query ranks by relevance", async (t) => {
  const described = (tools) =>
    fakeServer(Object.entries(tools).map(([name, description]) => tool(name, { description })));
  const { host } = await hostOf(t, {
    github: described({
      listIssues: "List the issues of a repository.",
      createIssue: "Open a new issue.",
      search: "Search code.",
    }),
    mail: described({ send_message: "Send an email to someone.", search: "Search messages." }),
    misc: described({
      forecast: "Get the weather for a city.",
      tq: "查询城市的天气预报",
      resume: "Résumé d'un document",
      pogoda: "Погода",
    }),
  });
  for (const [query, best] of Object.entries({
    "Please create an issue for this": "github__createIssue",
    "what's the WEATHER in Oslo?": "misc__forecast",
    "sending emails": "mail__send_message",
    "search my mail": "mail__search",
    "search GitHub": "github__search",
    明天天气怎么样: "misc__tq",
    résumé: "misc__resume",
    "погода завтра": "misc__pogoda",
  })) {
    assert.deepEqual(await namesOf(host, { query, limit: 1 }), [best], query);
  }
  const all = await namesOf(host);
  assert.deepEqual(await namesOf(host, { query: "zzz", limit: 3 }), all.slice(0, 3));
  assert.deepEqual(await host.tools("gemini", { limit: 0 }), []);
});

test("a query leaves the order alone when the limit drops nothing", async (t) => {
  const { host } = await hostOf(t, { s: fakeServer(["send", "list", "add"].map((name) => tool(name))) });
  for (const options of [{ query: "add" }, { query: "list", limit: 3 }, { query: "add", limit: 20 }]) {
    assert.deepEqual(await namesOf(host, options), ["s__send", "s__list", "s__add"]);
  }
  assert.deepEqual(await namesOf(host, { query: "add", limit: 2 }), ["s__add", "s__send"]);
});
