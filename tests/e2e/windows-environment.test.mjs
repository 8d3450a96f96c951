// Windows is only simulated: this checks which variables are passed on, and nothing of how Windows starts a program.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const skip = process.platform === "win32" && "this needs a symbolic link";

test("on Windows a server inherits what it would from the official client, and no secret", {
  skip,
}, async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "windows-"));
  t.after(() => rmSync(folder, { recursive: true }));
  // A program with this ending is started without cmd.exe.
  const [command, output] = [join(folder, "node.exe"), join(folder, "env.json")];
  symlinkSync(process.execPath, command);
  Object.defineProperty(process, "platform", { value: "win32" });
  const { DEFAULT_INHERITED_ENV_VARS: names } = await import("@modelcontextprotocol/client/stdio");
  const { connect } = await import("mcp-wasm-client");
  const { stdio } = await import("mcp-wasm-client/node");
  process.env.PATHEXT = ".exe";
  for (const name of [...names, "API_KEY"]) process.env[name] ??= folder;

  const code = 'require("fs").writeFileSync(process.argv[1], JSON.stringify(process.env))';
  await assert.rejects(connect(stdio({ command, args: ["-e", code, output] })), { name: "McpError" });
  const inherited = JSON.parse(readFileSync(output, "utf8"));
  assert.ok(names.includes("APPDATA"));
  assert.deepEqual(
    [...names, "API_KEY"].filter((name) => !(name in inherited)),
    ["API_KEY"],
  );
});
