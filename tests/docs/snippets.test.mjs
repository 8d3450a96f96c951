// The manual's TypeScript compiles, and the README's programs run.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { buildSync, transformSync } from "esbuild";
import { write } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { serveCalculator } from "../packaging/support/server.mjs";
import { typeErrors } from "../support/type-check.mjs";
import { PAGES, snippets } from "./markdown.mjs";

// Inside the checkout, where the package's name resolves.
const FOLDER = "target/snippets";
const EXAMPLE_URL = "https://example.com/mcp";
/** What the manual's index says that its examples take for granted. */
const ASSUMED = `declare global {
  const client: import("mcp-wasm-client").Client;
  const host: import("mcp-wasm-client/host").Host;
}`;

rmSync(join(ROOT, FOLDER), { recursive: true, force: true });

test("every ts snippet type-checks as a module of its own", () => {
  const files = PAGES.filter((page) => !page.startsWith("docs/api/"))
    .flatMap((page) => snippets(page, ["ts", "tsx", "typescript"]))
    .map(({ page, line, language, code }) => {
      // Padded, so that an error's line number is the page's.
      const file = `${FOLDER}/${page}.${line}.${language === "tsx" ? "tsx" : "ts"}`;
      write(file, "\n".repeat(line) + code);
      return file;
    });
  assert.notEqual(files.length, 0);
  write(`${FOLDER}/assumed.ts`, ASSUMED);
  files.push(`${FOLDER}/assumed.ts`);
  assert.equal(
    typeErrors(files, "--moduleDetection", "force", "--jsx", "react-jsx", "--target", "es2023"),
    "",
  );
});

test("every js and jsx snippet parses, and imports only names that the package has", () => {
  for (const { page, line, code } of PAGES.flatMap((page) => snippets(page, ["js", "jsx"]))) {
    const stdin = { contents: "\n".repeat(line) + code, sourcefile: page, loader: "jsx", resolveDir: ROOT };
    const options = {
      bundle: true,
      format: "esm",
      platform: "node",
      external: ["@ai-sdk/react", "./*.js", "./*.mjs"],
      logLevel: "silent",
    };
    assert.doesNotThrow(() => buildSync({ stdin, ...options, write: false }));
  }
});

test("the README's programs run", async (t) => {
  // One that declares what it assumes is a fragment, and is only type-checked.
  const programs = snippets("README.md", ["js", "ts"]).filter(({ code }) => !/^declare /m.test(code));
  assert.ok(programs.some(({ code }) => code.includes(EXAMPLE_URL)));

  for (const { line, code } of programs) {
    await t.test(`README.md:${line}`, async (t) => {
      const server = await serveCalculator();
      t.after(server.stop);
      const local = code.replaceAll(EXAMPLE_URL, server.url);
      assert.doesNotMatch(local, /["'`](?:https?|wss?):\/\/(?!127\.0\.0\.1[:/])/, `Use only ${EXAMPLE_URL}`);

      const file = `${FOLDER}/readme-${line}.mjs`;
      write(file, transformSync(local, { loader: "ts", target: "node20" }).code);
      await promisify(execFile)(process.execPath, [file], { cwd: ROOT, timeout: 60_000 });
      if (code.includes("callTool(")) assert.notEqual(server.messages("tools/call").length, 0);
    });
  }
});
