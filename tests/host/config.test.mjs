// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the placeholders of config files
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseConfig } from "mcp-wasm-client/host";
import { seeded } from "../support/seeded.mjs";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const { variables, files } = JSON.parse(fixture("expected.json"));
const url = "https://a.example/mcp";

const parse = (document, given = variables) => parseConfig(JSON.stringify(document), { variables: given });
async function one(entry, given) {
  const { servers, problems } = await parse({ mcpServers: { a: entry } }, given);
  assert.deepEqual(problems, []);
  return servers.a;
}

const SAVED = {
  "as it is": (text) => text,
  "with a byte order mark and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "with CR": (text) => text.replaceAll("\n", "\r"),
  "with tabs and blank lines": (text) => `\n\n${text.replace(/^ +/gm, "\t").replaceAll("\n", " \n\n")}`,
  "without a last line break": (text) => text.trimEnd(),
  "in a Markdown fence": (text) => `\`\`\`json\n${text}\`\`\`\n`,
};

for (const [name, expected] of Object.entries(files)) {
  for (const [how, save] of Object.entries(SAVED)) {
    // YAML forbids indenting with tabs.
    if (name.endsWith(".yaml") && how.includes("tabs")) continue;
    test(`${name} ${how}`, async () => {
      const { servers, problems } = await parseConfig(save(fixture(name)), { variables });
      assert.deepEqual(servers, expected.servers);
      assert.deepEqual(
        problems.map(({ server, missing }) => [server, missing]),
        expected.problem ? [[expected.problem.server, [expected.problem.mentions]]] : [],
      );
      if (expected.problem) assert.match(problems[0].message, new RegExp(expected.problem.mentions));
    });
  }
}

test("servers are found wherever an app keeps them", async () => {
  const servers = { a: { url } };
  for (const document of [
    servers,
    { $schema: "x", ...servers },
    { mcp: { servers } },
    { "mcp.servers": servers },
    { settings: { mcp: { servers } } },
    { customizations: { vscode: { mcp: { servers } } } },
    { mcpServers: {}, projects: { "/one": { mcpServers: servers }, "/two": { mcpServers: servers } } },
    { mcpServers: [{ name: "a", serverUrl: url }] },
    { mcpServers: { a: { transport: { type: "streamableHttp", url } } } },
  ]) {
    assert.deepEqual(await parse(document), { servers, problems: [] }, JSON.stringify(document));
  }
  assert.deepEqual((await parseConfig(`"a": { "url": "${url}" },`)).servers, servers);
  assert.deepEqual((await parse({ type: "http", url })).servers, { "a.example": { url } });
  assert.deepEqual((await parseConfig(` ${url}\n${url}?b\n`)).servers, {
    "a.example": { url },
    "a.example-2": { url: `${url}?b` },
  });
});

test("a syntax error has its line, column and cause", async () => {
  for (const [text, line, column, cause] of [
    ['{\n  "mcpServers": {\n    "é": nope\n  }\n}', 3, 10, /JSON/],
    ['{\r\n"a": 1\r\n"b": 2 }', 2, 7, /comma/],
    ["{ “mcpServers”: {} }", 1, 3, /curly quotes/],
    ['{ "command": "C:\\Users\\me" }', 1, 17, /backslash/],
    ['"a": nope', 1, 6, /JSON/],
    ['[mcp_servers.a]\nurl = "x"\nurl = "y"\n', 3, 1, /TOML.*duplicate/],
  ]) {
    const { servers, problems } = await parseConfig(text);
    assert.deepEqual(
      [servers, problems.length, problems[0].line, problems[0].column],
      [{}, 1, line, column],
      text,
    );
    assert.match(problems[0].message, cause);
    assert.ok(problems[0].message.includes(`line ${line}, column ${column}`));
  }
});

test("text that is no config says why", async () => {
  for (const [text, cause] of [
    ["", /No servers/],
    ['{ "theme": "dark" }', /No servers/],
    ['{ "mcpServers": 3 }', /must be an object/],
    [Buffer.from(`\uFEFF${fixture("cline.json")}`, "utf16le").toString(), /UTF-16/],
    [`{"a":${"[".repeat(100_000)}`, /depth/],
    [`a = ${"[".repeat(100_000)}`, /TOML/],
    [" ".repeat(17 * 2 ** 20), /16 MB/],
  ]) {
    const { servers, problems } = await parseConfig(text);
    assert.deepEqual(servers, {});
    assert.match(problems[0].message, cause);
  }
  await assert.rejects(parseConfig({}), { kind: "usage" });
});

test("one bad entry loses no other, and its message holds no value", async () => {
  for (const [bad, cause] of [
    [null, /needs a "url"/],
    [{ url: "javascript:secret" }, /https/],
    [{ url, headers: { Key: "secret\r\nX: 1" } }, /header "Key"/],
    [{ url, headers: { Key: "\u001b[32msecret" } }, /header "Key"/],
    [{ command: "x", args: Array(1001).fill("a") }, /over 1000/],
    [{ url, headers: ["secret"] }, /"headers" must be an object/],
    [{ command: "x", args: "secret" }, /must be a list/],
    [{ command: "x", env: { A: { b: "secret" } } }, /not text/],
    [{ command: "C:\tools\node" }, /backslashes/],
    [{ command: "x", args: ["caf\uFFFD"] }, /UTF-8/],
    [{ url, disabled: "perhaps" }, /true or false/],
    [{ url, excludeTools: { drop: true } }, /not text/],
    [{ command: "npx", args: ["mcp-remote"] }, /URL/],
  ]) {
    const { servers, problems } = await parse({ mcpServers: { bad, good: { url } } });
    assert.deepEqual([servers, problems.map(({ server }) => server)], [{ good: { url } }, ["bad"]]);
    assert.match(problems[0].message, cause);
    assert.doesNotMatch(problems[0].message, /secret/);
  }
});

test("placeholders are filled once, and other dollar signs are kept", async () => {
  const given = { A: "1", KEY: "k", lower: "l", EMPTY: "", TRICKY: "$& ${KEY}", HOME: "/home/me", _: "sh" };
  for (const [written, value] of Object.entries({
    "${KEY}-${env:KEY}-${input:KEY}-$KEY-$lower-$A": "k-k-k-k-l-1",
    "${NONE:-a:b}|${EMPTY:-d}|${KEY:-d}|${NONE:-}|${EMPTY}|${NONE:-${KEY}}": "a:b|d|k|||k",
    "${TRICKY}": "$& ${KEY}",
    "${userHome}${/}x": "/home/me/x",
    "%KEY%": "k",
    "pa$$word pa$sWORD pa$WORD pa$_ $2b$10$x ?$filter=1 5$": undefined,
  })) {
    assert.deepEqual((await one({ command: "x", env: { V: written } }, given)).env, { V: value ?? written });
  }
  const shell = { command: "sh", args: ["-c", "run $PORT"], env: { PORT: "1" } };
  assert.deepEqual(await one(shell), shell);
});

test("a placeholder without a value is never sent", async () => {
  for (const written of [
    "${NONE}",
    "Bearer $NONE",
    "Bearer $none",
    "${file:/k}",
    "${constructor}",
    "%NONE%",
  ]) {
    const { servers, problems } = await parse({ mcpServers: { a: { url, headers: { K: written } } } });
    assert.deepEqual([servers, problems[0].missing.length], [{}, 1], written);
  }
});

test("mcp-remote is unwrapped however it is launched, unless it runs elsewhere", async () => {
  const rest = ["--resource", "https://r.example", url, "9696", "--header", "A: b:c", "--header=B:${TOKEN}"];
  for (const [command, ...args] of [
    ["npx", "-y", "mcp-remote@latest"],
    ["cmd", "/c", "npx", "mcp-remote"],
    ["C:\\Program Files\\nodejs\\npx.cmd", "-p", "mcp-remote@0.1", "mcp-remote"],
    ["pnpm", "dlx", "mcp-remote"],
    ["/usr/local/bin/mcp-remote"],
  ]) {
    assert.deepEqual(await one({ command, args: [...args, ...rest, "--ignore-tool", "delete*"] }), {
      url,
      headers: { A: "b:c", B: "t0k" },
      excludeTools: ["delete*"],
    });
  }
  const remote = { command: "ssh", args: ["box", "npx", "mcp-remote", url] };
  assert.deepEqual(await one(remote), remote);
});

test("each app's settings carry over, but never its approval or trust", async () => {
  for (const [entry, config] of [
    [{ url, trusted: true, trust: true, alwaysAllow: ["x"], autoApprove: ["x"] }, { url }],
    [
      { serverUrl: url, disabledTools: ["x"], disabled: false },
      { url, excludeTools: ["x"] },
    ],
    [
      { type: "local", command: "x", tools: ["*"], timeout: 500 },
      { command: "x", timeout: 500 },
    ],
    [
      { url, headers: { A: "Bearer\u00a0k " } },
      { url, headers: { A: "Bearer k" } },
    ],
    [
      { url, tools: [] },
      { url, includeTools: [] },
    ],
    [
      { url, timeout: 30_000 },
      { url, timeout: 30_000 },
    ],
    [
      { command: "x", args: [80], env: { A: true, B: null } },
      { command: "x", args: ["80"], env: { A: "true" } },
    ],
    [{ command: 'npx -y "a b"' }, { command: "npx", args: ["-y", "a b"] }],
    [
      { command: "/Apps/My Server/run", cwd: "/x" },
      { command: "/Apps/My Server/run", cwd: "/x" },
    ],
  ]) {
    assert.deepEqual(await one(entry), config);
  }
  const { servers } = await parse({ mcp: { excluded: ["a"] }, mcpServers: { a: { url }, b: { url } } });
  assert.deepEqual(servers, { a: { url, disabled: true }, b: { url } });
});

test("what is kept with a doubt is reported", async () => {
  for (const [entry, config, doubt] of [
    [{ url, timeout: 60 }, { url, timeout: 60_000 }, /ambiguous.*read as seconds/],
    [{ url, timeout: "soon" }, { url }, /positive number/],
    [{ command: "x", envFile: ".env" }, { command: "x" }, /envFile/],
  ]) {
    const { servers, problems } = await parse({ mcpServers: { a: entry } });
    assert.deepEqual(servers, { a: config });
    assert.match(problems[0].message, doubt);
  }
  const twice = await parseConfig(`{"mcpServers":{"a":{"command":"x"},\n"a":{"url":"${url}"}}}`);
  assert.deepEqual([twice.servers, twice.problems[0].line], [{ a: { url } }, 2]);
});

test("Codex keeps the file's order, its command lines and long numbers", async () => {
  const { servers, problems } = await parseConfig(
    `[mcp_servers.z]
     command = 'C:\\tools\\run'
     args = ["\${LITERAL}"]
     env_vars = ["TOKEN", "UNSET"]
     env = { ID = 1234567890123456789 }
     tools.search.approval_mode = "approve"
     [mcp_servers."a b"]
     url = "${url}"
     http_headers = { A = "$B" }
     env_http_headers = { C = "TOKEN" }
     disabled_tools = ["x"]`,
    { variables },
  );
  assert.deepEqual(problems, []);
  assert.deepEqual(Object.entries(servers), [
    [
      "z",
      { command: "C:\\tools\\run", args: ["${LITERAL}"], env: { TOKEN: "t0k", ID: "1234567890123456789" } },
    ],
    ["a b", { url, headers: { A: "$B", C: "t0k" }, excludeTools: ["x"] }],
  ]);
});

test("a described variable comes with what a form needs", async () => {
  const inputs = [{ id: "key", description: "Wiki key", password: true }];
  const { problems } = await parse({ inputs, servers: { a: { url, headers: { K: "${input:key}" } } } }, {});
  assert.deepEqual(problems, [
    {
      server: "a",
      message: 'Server "a" was left out: no value was given for key (Wiki key).',
      missing: ["key"],
      inputs: [{ name: "key", description: "Wiki key", secret: true }],
    },
  ]);
});

test("what is pasted is read with the platform's URL parser", async () => {
  const { servers, problems } = await parseConfig("localhost:3000/mcp\n'wss://Bücher.example'\nhttp://[");
  assert.deepEqual(servers, {
    localhost: { url: "http://localhost:3000/mcp" },
    "xn--bcher-kva.example": { url: "wss://Bücher.example" },
  });
  assert.match(problems[0].message, /whole address/);
});

test("options that cannot be read are usage errors", async () => {
  const throwing = {
    get KEY() {
      throw new Error("no");
    },
  };
  for (const options of ["KEY", { variables: "KEY" }, { variables: throwing }]) {
    await assert.rejects(parseConfig(`${url}?k=\${KEY}`, options), { kind: "usage" });
  }
});

test("a server named __proto__ is only a server", async () => {
  const { servers } = await parseConfig(`{"mcpServers":{"__proto__":{"url":"${url}"}}}`);
  assert.deepEqual([Object.keys(servers), servers.url], [["__proto__"], undefined]);
  assert.deepEqual(Object.keys((await one({ command: "x", env: { ["__proto__"]: "1" } })).env), [
    "__proto__",
  ]);
});

test("a damaged file gives servers or problems, and never an exception", async () => {
  const { below, pick } = seeded(1);
  const pieces = [...'{}[]",:=\\$\n#/é😀', "\ud800", "null", "${", "1e999"];
  const texts = Object.keys(files).map(fixture);
  for (let round = 0; round < 3000; round++) {
    let text = texts[round % texts.length];
    for (let edits = 1 + below(3); edits > 0; edits--) {
      const at = below(text.length);
      text = text.slice(0, at) + pick(pieces) + text.slice(at + below(4));
    }
    const { servers, problems } = await parseConfig(text, { variables });
    assert.ok(Object.keys(servers).length + problems.length > 0, text);
    for (const server of Object.values(servers)) assert.ok(server.command ?? new URL(server.url).host, text);
  }
});
