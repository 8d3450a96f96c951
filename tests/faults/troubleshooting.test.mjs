// The troubleshooting page quotes real messages. Its CORS headers are tried in browser/cases/documented.mjs.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/lib/run.mjs";

test("every message on the troubleshooting page is in the source", () => {
  const source = globSync(["src/**/*.rs", "pkg-template/**/*.ts"], { cwd: ROOT })
    .map((path) => readFileSync(join(ROOT, path), "utf8").replace(/\\\n\s*/g, ""))
    .join("\n");
  const page = readFileSync(join(ROOT, "docs/troubleshooting.md"), "utf8");
  const tables = page.match(/^\| Message .*\n(\|.*\n)+/gm).join("");
  const quoted = Array.from(tables.matchAll(/^\| `(.+?)`/gm), ([, message]) => message.replaceAll("…", "{}"));
  assert.ok(quoted.length > 10);
  assert.deepEqual(
    quoted.filter((message) => !source.includes(message)),
    [],
  );
});
