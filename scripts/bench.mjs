// Builds the package and measures it beside its peers. See docs/benchmarks.md.
import { parseArgs } from "node:util";
import { fail, run } from "./lib/run.mjs";
import * as toolchain from "./lib/toolchain.mjs";

const USAGE = `npm run bench -- [options]
  --only a,b     these rows or sections; a trailing * matches any ending
  --clients a,b  of floor, ours, official, sdk, ai-sdk
  --no-peers     the same as --clients floor,ours
  --no-build     measure pkg/ as it is
  --once         take one cold sample of each, to see that the rows run
  --profile      print where our client's time goes in a page; a --quick build has function names
  --write        in docs/benchmarks.md, rewrite each table whose rows were all run`;

const [text, flag] = [{ type: "string" }, { type: "boolean" }];
const { values: options } = parseArgs({
  options: {
    only: text,
    clients: text,
    "no-peers": flag,
    "no-build": flag,
    once: flag,
    profile: flag,
    write: flag,
    help: flag,
  },
});

toolchain.ensureBuildTools();
toolchain.ensureChromium();
if (Number.parseInt(process.versions.node, 10) < 22) {
  // @ai-sdk/mcp needs a later Node than the package does.
  toolchain.ensureRecentNode();
  run("node", process.argv.slice(1));
  process.exit();
}
if (!options["no-build"] && !options.help) run(process.execPath, ["scripts/build.mjs"]);

const { writeDocument } = await import("../benches/harness/document.mjs");
const { measureRow } = await import("../benches/harness/measure-row.mjs");
const { startProfile } = await import("../benches/harness/profile.mjs");
const { CLIENTS, markdownTable, terminalHeading, terminalLines } = await import(
  "../benches/harness/report.mjs"
);
const { ROWS } = await import("../benches/harness/rows.mjs");
const { openStage } = await import("../benches/harness/stage.mjs");

const usage = `${USAGE}\nRows: ${ROWS.map(({ id }) => id).join(", ")}`;
const isNamed = (row, name) =>
  name.endsWith("*") ? row.id.startsWith(name.slice(0, -1)) : [row.id, row.section].includes(name);
const wanted = options.only?.split(",") ?? ["*"];
const rows = ROWS.filter((row) => wanted.some((name) => isNamed(row, name)));
const names = options["no-peers"] ? ["floor", "ours"] : (options.clients?.split(",") ?? Object.keys(CLIENTS));
const unknown =
  wanted.find((name) => !ROWS.some((row) => isNamed(row, name))) ?? names.find((name) => !(name in CLIENTS));
if (options.help || unknown) fail(unknown ? `There is no "${unknown}".\n${usage}` : usage);
if (options.write && (options.once || names.length < Object.keys(CLIENTS).length))
  fail("--write needs every client and every sample.");

const onOpen = (name, { devtools }) =>
  options.profile && name === "ours" && devtools ? startProfile(devtools) : undefined;
for (const row of rows) await row.build?.();
const stage = await openStage();
const results = [];
try {
  console.log(terminalHeading());
  for (const row of rows) {
    results.push({ row, ...(await measureRow(stage, row, names, { onOpen, once: options.once })) });
    console.log(terminalLines(results.at(-1), results));
  }
} finally {
  await stage.close();
}

const isWhole = (section) => ROWS.every((row) => row.section !== section || rows.includes(row));
const sections = Object.entries(Object.groupBy(results, ({ row }) => row.section));
const tables = sections.filter(([name]) => isWhole(name)).map(([name, some]) => [name, markdownTable(some)]);
for (const [name, table] of tables) console.log(`\n${name}\n\n${table}`);
if (options.write) writeDocument(Object.fromEntries(tables), stage.chromiumVersion);
if (results.some(({ cells }) => cells.ours?.error || cells.floor?.error)) fail("A row failed.");
