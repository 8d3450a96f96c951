// Configs that were written on another machine, and the client id that a config may hold.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "mcp-wasm-client";
import { parseConfig } from "mcp-wasm-client/host";
import { stdio } from "mcp-wasm-client/node";

const url = "https://a.example/mcp";
const parse = (entry, variables) => parseConfig(JSON.stringify({ mcpServers: { a: entry } }), { variables });

test("a variable of Windows is filled in at the start of a path, and escapes stay", async () => {
  const variables = { APPDATA: "C:\\Data", USERPROFILE: "C:\\Me", C3: "no" };
  for (const [written, value] of Object.entries({
    "%APPDATA%\\npm\\x.js": "C:\\Data\\npm\\x.js",
    "--dir=%UserProfile%/notes": "--dir=C:\\Me/notes",
    "%APPDATA%;%USERPROFILE%": "C:\\Data;C:\\Me",
    "https://a.example/%C3%B6?q=%C3%A9;pa%ss%/": undefined,
  })) {
    const { servers } = await parse({ command: "node", args: [written] }, variables);
    assert.deepEqual(servers.a.args, [value ?? written]);
  }
  const { servers, problems } = await parse({ command: "node", args: ["%LocalAppData%\\x.js"] }, variables);
  assert.deepEqual([servers, problems[0].missing], [{}, ["LocalAppData"]]);
});

test("~ is the home folder at the start of a local server's paths", async () => {
  const entry = (home) => ({
    command: `${home}/bin/server`,
    args: [home, `${home}/My Notes`, `${home}\\notes`, "~other/x", "a~/b", "~1.2"],
    env: { DATA: `${home}/data`, KEY: "~secret" },
    cwd: home,
  });
  for (const variables of [{ HOME: "/home/me" }, { HOME: "", USERPROFILE: "/home/me" }]) {
    assert.deepEqual(await parse(entry("~"), variables), { servers: { a: entry("/home/me") }, problems: [] });
  }
  const pasted = await parseConfig("npx -y files ~/notes", { variables: { HOME: "/home/me" } });
  assert.deepEqual(pasted.servers.files.args, ["-y", "files", "/home/me/notes"]);

  const remote = { command: "ssh", args: ["box", "~/bin/server"] };
  assert.deepEqual((await parse(remote, { HOME: "/home/me" })).servers.a, remote);
});

test("a ~ that cannot be filled in stays, and both the parser and stdio() say so", async () => {
  const { servers, problems } = await parse({ command: "~/bin/server" });
  assert.match(problems[0].message, /~ that is not expanded.*HOME/);
  await assert.rejects(connect(stdio(servers.a)), /~ is not expanded/);
});

test("a quoted program loses its quotes", async () => {
  const command = "C:\\Program Files\\nodejs\\node.exe";
  for (const entry of [{ command: `"${command}" x.js` }, { command: `"${command}"`, args: ["x.js"] }]) {
    assert.deepEqual((await parse(entry)).servers.a, { command, args: ["x.js"] });
  }
});

test("the note on sign-in settings has their client id, and never a secret or a placeholder", async () => {
  const client = JSON.stringify({ client_id: "id", client_secret: "hunter2" });
  const proxy = (...args) => parse({ command: "npx", args: ["mcp-remote", url, ...args] });
  for (const { problems } of await Promise.all([
    parse({ url, oauth: { clientSecret: "hunter2", clientId: "id" } }),
    parse({ url, auth: { CLIENT_ID: "id", CLIENT_SECRET: "hunter2" } }),
    parse({ url, oauthClientId: "id" }),
    proxy("--static-oauth-client-info", client),
    proxy(`--static-oauth-client-info=${client}`),
    parseConfig(`claude mcp add -t http --client-id id a ${url}`),
  ])) {
    assert.equal(problems[0].clientId, "id");
    assert.doesNotMatch(JSON.stringify(problems), /hunter2/);
  }
  const { problems } = await parse({ url, oauth: { clientId: "$ID" } });
  assert.equal("clientId" in problems[0], false);
});
