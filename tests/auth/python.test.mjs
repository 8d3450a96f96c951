// Against the authorization servers of FastMCP and of the official Python SDK.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { connect } from "mcp-wasm-client";
import { oauth } from "mcp-wasm-client/auth";
import { ensureFastMcp, ensurePythonSdk } from "../../scripts/lib/toolchain.mjs";
import { call, tokenOf } from "./support/scripted.mjs";

const PROGRAM = fileURLToPath(new URL("support/oauth_server.py", import.meta.url));

async function serve(t, python, kind) {
  const env = { ...process.env, FASTMCP_CHECK_FOR_UPDATES: "off", FASTMCP_LOG_LEVEL: "CRITICAL" };
  const child = spawn(python, [PROGRAM, kind], { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  t.after(() => child.kill("SIGKILL") && exited);
  const failed = exited.then(() => Promise.reject(new Error("The Python server did not start.")));
  const [port] = await Promise.race([once(child.stdout, "data"), failed]);
  return `http://127.0.0.1:${Number(port)}/mcp`;
}

for (const [kind, ensurePython] of [
  ["sdk", ensurePythonSdk],
  ["fastmcp", ensureFastMcp],
]) {
  test(`${kind}: the default options register, sign in, refresh and revoke`, async (t) => {
    const server = await serve(t, ensurePython(), kind);
    let visits = 0;
    const auth = oauth({
      redirectUri: "http://127.0.0.1/callback",
      async authorize(url) {
        visits++;
        return (await fetch(url, { redirect: "manual" })).headers.get("location");
      },
    });
    const client = await connect(server, { auth });
    t.after(() => client.close());
    const goodRefreshTokens = async () => (await call(client, "expire")).content[0].text;

    const first = await tokenOf(auth, server);
    assert.equal(await goodRefreshTokens(), "1");
    assert.equal(await goodRefreshTokens(), "1");
    assert.notEqual(await tokenOf(auth, server), first);
    assert.equal(visits, 1);

    await auth.signOut(server);
    assert.equal(await goodRefreshTokens(), "1");
    assert.equal(visits, 2);
  });
}
