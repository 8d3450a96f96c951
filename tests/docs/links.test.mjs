// The manual's links lead somewhere.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { read } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { FENCED, PAGES } from "./markdown.mjs";

const prose = (page) => read(page).replace(FENCED, "");

const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const links = (page) =>
  [...prose(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  }));

test("each link's file and heading exist", () => {
  const leadsSomewhere = ({ target, anchor }) =>
    existsSync(join(ROOT, target)) && (!anchor || anchors(target).includes(anchor));
  assert.deepEqual(
    PAGES.flatMap(links).filter((link) => !leadsSomewhere(link)),
    [],
  );
});

test("each page can be reached from the README", () => {
  const reached = new Set(["README.md"]);
  for (const page of reached)
    for (const { target } of links(page)) if (PAGES.includes(target)) reached.add(target);
  assert.deepEqual(
    PAGES.filter((page) => !reached.has(page)),
    [],
  );
});

test("each file and folder that the architecture names exists", () => {
  const named = prose("docs/architecture.md").matchAll(/`(\w[\w./-]*(?:\/|\.rs|\.ts|\.mjs))`/g);
  const paths = Array.from(named, ([, path]) => path);
  const exists = (path) => ["", "src"].some((folder) => existsSync(join(ROOT, folder, path)));
  assert.ok(paths.length > 30);
  assert.deepEqual(
    paths.filter((path) => !exists(path)),
    [],
  );
});
