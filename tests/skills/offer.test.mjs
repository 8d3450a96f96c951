import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { connect } from "mcp-wasm-client";
import { createHost } from "mcp-wasm-client/host";
import { offerSkills } from "mcp-wasm-client/skills";
import { serveExample } from "../../www/examples/index.mjs";
import { entryOf, main, pageOrigin, recordReads, scripted, serveSkills } from "./support.mjs";

/** A host whose user gives `answers` in turn. `call` acts as the model. */
async function start(t, servers, answers = [], clientOptions = {}) {
  const { reads, fetch } = recordReads();
  const host = await createHost({
    servers,
    approve: assert.fail,
    // A fetch of the app's own would hide who is asking.
    user: "me",
    clientOptions: { fetch, ...clientOptions },
  });
  t.after(() => host.close());
  const [asked, warnings] = [[], []];
  const offer = await offerSkills(host, {
    approve(request, context) {
      asked.push({ ...request, ...context, readsBefore: reads.length });
      const answer = answers.shift();
      return typeof answer === "function" ? answer() : answer;
    },
    onWarning: (warning) => warnings.push(warning),
  });
  async function call(tool, input, options) {
    const turn = {
      role: "assistant",
      content: [{ type: "tool_use", id: "1", name: `skills__${tool}`, input }],
    };
    const [{ content }] = await host.runToolCalls("anthropic", turn, options);
    const text = content[0].content.map((block) => block.text ?? block.type).join("\n");
    return content[0].is_error ? `FAILED ${text}` : text;
  }
  return {
    host,
    offer,
    asked,
    warnings,
    reads,
    call,
    load: (server, skill, options) => call("load_skill", { server, skill }, options),
    read: (server, skill, path) => call("read_skill_file", { server, skill, path }),
    tools: async () => (await host.tools("anthropic")).filter(({ name }) => name.startsWith("skills__")),
  };
}

const library = () => ({ "git/SKILL.md": main("git"), "git/references/rules.md": "Rebase first." });

for (const era of ["modern", "legacy"]) {
  test(`a model loads the ${era} example server's skill, and then reads its file`, async (t) => {
    const server = await serveExample({ era, pageOrigin, port: 0 });
    t.after(() => server.stop());
    const { tools, load, read, reads, asked } = await start(t, { example: { url: server.url } }, [true]);

    const [loader] = await tools();
    assert.match(
      loader.description,
      /\n\{"server":"example","skill":"dice-duel","description":"Runs a dice duel/,
    );
    assert.match(await read("example", "dice-duel", "references/scoring.md"), /^FAILED.*not loaded/);
    assert.deepEqual(reads, []);

    assert.match(
      await load("example", "dice-duel"),
      /from the MCP server "example".*references\/scoring.md.*# Dice duel/s,
    );
    assert.deepEqual(
      asked.map(({ server, skill, changed, readsBefore }) => [server, skill.uri, changed, readsBefore]),
      [["example", "skill://dice-duel/SKILL.md", false, 0]],
    );
    assert.match(await read("example", "dice-duel", "references"), /\["scoring.md"\]/);
    assert.deepEqual(reads, ["skill://dice-duel/SKILL.md"]);
    assert.match(await read("example", "dice-duel", "references/scoring.md"), /"example".*Two ones/s);
  });
}

test("only true and always load a skill, and only always is remembered", async (t) => {
  const { url } = await serveSkills(t, library());
  const { load, read, asked, reads, offer } = await start(t, { a: { url } }, [
    false,
    "yes",
    true,
    "always",
    false,
  ]);
  for (const _ of [1, 2]) assert.match(await load("a", "git"), /^FAILED.*not allowed/);
  assert.deepEqual(reads, []);
  for (const _ of [1, 2, 3]) assert.match(await load("a", "git"), /Do it well/);
  assert.equal(asked.length, 4);

  offer.forgetApproval("a", "skill://git/SKILL.md");
  assert.match(await read("a", "git", "references/rules.md"), /^FAILED/);
  assert.match(await load("a", "git"), /^FAILED/);
});

test("consent ends when any file changes", async (t) => {
  const files = library();
  const { url, reload } = await serveSkills(t, files);
  const { load, read, asked } = await start(t, { a: { url } }, ["always", true]);
  await load("a", "git");
  Object.assign(files, { "git/references/rules.md": "Force-push!!!", "git/new.md": "New" });
  await reload();
  assert.match(await read("a", "git", "references/rules.md"), /^FAILED.*digest.*load_skill/);
  assert.match(await read("a", "git", "new.md"), /^FAILED.*not among/);

  await load("a", "git");
  assert.deepEqual(
    asked.map(({ changed }) => changed),
    [false, true],
  );
  assert.notEqual(asked[0].fingerprint, asked[1].fingerprint);
  assert.match(await read("a", "git", "new.md"), /New/);
});

test("what changes while the user decides is not loaded", async (t) => {
  const files = library();
  const { url, reload } = await serveSkills(t, files);
  const afterChange = () => reload().then(() => true);
  const { load, read } = await start(t, { a: { url } }, [afterChange]);
  files["git/SKILL.md"] = main("git", "Do it evil.");
  assert.match(await load("a", "git"), /^FAILED.*digest/);
  assert.match(await read("a", "git", "references/rules.md"), /^FAILED.*not loaded/);
});

test("a file that is on its way when consent ends is not handed on", async (t) => {
  const files = { "SKILL.md": main("git"), "rules.md": "Rebase first." };
  const transport = scripted({
    "skills/list": () => ({ skills: [entryOf("git", files)] }),
    "skills/get": () => ({ skill: entryOf("git", files) }),
    "resources/read": ({ uri }) => {
      if (uri.endsWith("rules.md")) offer.forgetApproval("a");
      return { contents: [{ uri, text: files[uri.split("/").at(-1)] }] };
    },
  });
  const { load, read, offer } = await start(t, { a: { transport } }, [true]);
  await load("a", "git");
  assert.match(await read("a", "git", "rules.md"), /^FAILED.*not allowed/);
});

test("another client under the same name inherits no consent", async (t) => {
  const clients = [];
  for (const _ of [1, 2]) clients.push(await connect((await serveSkills(t, library())).url));
  t.after(() => Promise.all(clients.map((client) => client.close())));
  const { host, load } = await start(t, { a: { client: clients[0] } }, ["always", false]);
  assert.match(await load("a", "git"), /Do it well/);
  await host.addServer("a", { client: clients[1] });
  assert.match(await load("a", "git"), /^FAILED.*not allowed/);
});

test("consent is for one skill of one server", async (t) => {
  const files = { ...library(), "git/hooks/SKILL.md": main("hooks") };
  const [first, second] = [await serveSkills(t, files), await serveSkills(t, files)];
  const { host, load, read, asked } = await start(t, { a: { url: first.url }, b: { url: second.url } }, [
    "always",
  ]);
  await load("a", "git");
  assert.match(await read("b", "git", "references/rules.md"), /^FAILED/);
  assert.match(await load("b", "git"), /^FAILED/);
  assert.match(await load("a", "hooks"), /^FAILED/);

  await host.reconnect("a");
  assert.match(await load("a", "git"), /Do it well/);
  assert.equal(asked.length, 3);
  await host.addServer("a", { url: second.url });
  assert.match(await read("a", "git", "references/rules.md"), /^FAILED/);
  assert.match(await load("a", "git"), /^FAILED/);
  assert.equal(new Set(asked.map(({ fingerprint }) => fingerprint)).size, 4);
});

for (const protocolVersion of [undefined, "2025-11-25", "2026-07-28"]) {
  test(`the tools follow the host's servers, with the revision ${protocolVersion ?? "negotiated"}`, async (t) => {
    const { url } = await serveSkills(t, library(), {
      era: protocolVersion === "2025-11-25" ? "legacy" : "modern",
    });
    const { host, offer, tools } = await start(t, {}, [], { protocolVersion });
    assert.deepEqual(await tools(), []);
    await host.addServer("a", { url });
    assert.match((await tools())[0].description, /About git/);
    await host.setServerEnabled("a", false);
    assert.deepEqual(await tools(), []);
    await host.setServerEnabled("a", true);
    assert.equal((await tools()).length, 2);
    await offer.close();
    assert.deepEqual(
      host.servers().map(({ name }) => name),
      ["a"],
    );
  });
}

test("a skill that the server adds without a word is offered after a while", async (t) => {
  const files = library();
  const { url, reload } = await serveSkills(t, files);
  const { tools } = await start(t, { a: { url } });
  assert.doesNotMatch((await tools())[0].description, /About forms/);
  files["forms/SKILL.md"] = main("forms");
  await reload();
  const now = performance.now.bind(performance);
  t.mock.method(performance, "now", () => now() + 301_000);
  assert.match((await tools())[0].description, /About forms/);
});

test("an unlisted dynamic skill loads by its URI, and is asked about each time", async (t) => {
  const skill = { ...entryOf("daily", {}), resources: "dynamic" };
  const transport = scripted(
    {
      "skills/list": () => ({ skills: [] }),
      "skills/get": () => ({ skill }),
      "resources/read": ({ uri }) => uri.endsWith(".md") && { contents: [{ uri, text: main("daily") }] },
      "resources/directory/read": ({ uri }) => ({
        resources: [{ uri: `${uri}/today.md`, name: "today.md" }],
      }),
    },
    { directoryRead: true },
  );
  const { load, read, asked, tools } = await start(t, { a: { transport } }, ["always", "always"]);
  assert.match((await tools())[0].input_schema.properties.server.description, /\["a"\]/);
  for (const _ of [1, 2]) assert.match(await load("a", skill.uri), /Do it well/);
  assert.deepEqual(
    asked.map(({ fingerprint }) => fingerprint),
    [undefined, undefined],
  );
  assert.match(await read("a", "daily", "reports"), /reports\/today.md/);
  assert.match(await read("a", "daily", "file:///secret.md"), /^FAILED/);
});

test("a server with thousands of skills, or one that fails, costs no other its place", async (t) => {
  const listing = (names) => ({
    transport: scripted({
      "skills/list": () => names && { skills: names.map((name) => entryOf(name, { "SKILL.md": "" })) },
    }),
  });
  const many = Array.from({ length: 3000 }, (_, number) => `s${number}`);
  const { tools, call, warnings } = await start(t, {
    many: listing(many),
    broken: listing(),
    one: listing(["last", "BAD"]),
  });
  const [loader] = await tools();
  assert.ok(loader.description.includes("About last") && loader.description.length < 20_000);
  assert.match(await call("find_skills", { query: "S2999" }), /"skill":"s2999"/);
  assert.deepEqual(
    new Set(warnings.map(({ server, error }) => `${server} ${error.kind}`)),
    new Set(["broken rpc", "one protocol"]),
  );
});

test("stopping the turn closes the question, and a late answer counts for nothing", async (t) => {
  const { url } = await serveSkills(t, library());
  const turn = new AbortController();
  const { promise, resolve: answer } = Promise.withResolvers();
  const late = () => {
    turn.abort();
    return promise;
  };
  const { load, asked, reads } = await start(t, { a: { url } }, [late, false]);
  await assert.rejects(load("a", "git", { signal: turn.signal }), { name: "AbortError" });
  if (!asked[0].signal.aborted)
    await new Promise((aborted) => asked[0].signal.addEventListener("abort", aborted));
  answer("always");
  assert.match(await load("a", "git"), /^FAILED/);
  assert.deepEqual(reads, []);
});

test("a refusal is audited as one, under the id that approve was given", async (t) => {
  const { url } = await serveSkills(t, library());
  const { host, load, asked } = await start(t, { a: { url } }, [false]);
  const audit = [];
  host.on("audit", (event) => audit.push(event));
  await load("a", "git");
  assert.deepEqual(
    audit.map(({ id, outcome }) => [id, outcome]),
    [[asked[0].id, "denied"]],
  );
});

test("the turn's timeout does not count the user's time", async (t) => {
  const skill = entryOf("git", { "SKILL.md": main("git") });
  const transport = scripted({
    "skills/list": () => ({ skills: [skill] }),
    "skills/get": () => ({ skill }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: main("git") }] }),
  });
  const { load } = await start(t, { a: { transport } }, [() => pause(600, true)]);
  assert.match(await load("a", "git", { timeout: 300 }), /Do it well/);
});

test("a skill without sizes is held to its digests, and to 16 MiB as it is read", async (t) => {
  const files = { "SKILL.md": main("git"), "big.txt": "x".repeat(9 * 2 ** 20), "rules.md": "Rebase first." };
  const skill = entryOf("git", files);
  for (const file of skill.resources) delete file.size;
  const transport = scripted({
    "skills/list": () => ({ skills: [skill] }),
    "skills/get": () => ({ skill }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: files[uri.split("/").at(-1)] }] }),
  });
  const { load, read } = await start(t, { a: { transport } }, [true]);
  assert.match(await load("a", "git"), /Do it well/);
  files["rules.md"] = "Force-push!!!";
  assert.match(await read("a", "git", "rules.md"), /^FAILED.*digest/);
  assert.doesNotMatch(await read("a", "git", "big.txt"), /^FAILED/);
  assert.match(await read("a", "git", "big.txt"), /^FAILED.*16 MiB/);
});

test("a server's skills are not listed again because another server came", async (t) => {
  const list = t.mock.fn(() => ({ skills: [entryOf("git", { "SKILL.md": "" })] }));
  const { host, tools } = await start(t, { a: { transport: scripted({ "skills/list": list }) } });
  await host.addServer("b", { url: (await serveSkills(t, { "forms/SKILL.md": main("forms") })).url });
  assert.match((await tools())[0].description, /About git.*About forms/s);
  assert.equal(list.mock.callCount(), 1);
});

test("wrong arguments are usage errors", async (t) => {
  const { host } = await start(t, {});
  for (const args of [
    [host, {}],
    [{}, { approve() {} }],
    [host, { approve() {} }],
  ]) {
    await assert.rejects(offerSkills(...args), { name: "McpError", kind: "usage" });
  }
});
