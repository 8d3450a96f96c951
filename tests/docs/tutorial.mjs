// Does what a tutorial tells its reader to do.
import { exec } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { read } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { start } from "../packaging/support/app.mjs";
import { snippets } from "./markdown.mjs";

const SAVED_FILE = /Save this as `(.+?)`[^`]*```\w+\n([\s\S]*?)```\n/g;

/** Runs the page's first commands in an empty folder. `command` is its second, which starts the app. */
export async function followTutorial(t, page) {
  const folder = mkdtempSync(join(tmpdir(), "tutorial-"));
  after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const { NODE_TEST_CONTEXT, ...inherited } = process.env;
  const env = { ...inherited, npm_config_prefer_offline: "true", npm_config_audit: "false" };
  const run = (script) => promisify(exec)(`set -e\n${script}`, { cwd: folder, env, signal: t.signal });
  const save = (name, text) => writeFileSync(join(folder, name), text);

  const [setUp, command] = snippets(page, ["sh"]).map(({ code }) => code.trim());
  const { stdout } = await run(`npm pack "${ROOT}" --ignore-scripts --json`);
  await run(setUp.replace("mcp-wasm-client", `./${JSON.parse(stdout)[0].filename}`));

  return {
    folder,
    env,
    command,
    run,
    save,
    saveFiles(serverUrl) {
      for (const [, name, text] of read(page).matchAll(SAVED_FILE)) {
        save(name, text.replace("https://example.com/mcp", serverUrl));
      }
    },
    serve: (t, script) => start(t, (port) => ["sh", "-c", script(port)], { cwd: folder, env }),
  };
}
