// Runs the official conformance suite against the built package.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/run.mjs";

/** Each requirement set also runs the 7 scenarios that it does not score. */
export const SELECTIONS = [
  { name: "2025-11-25", flags: ["--requirements", "2025-11-25"], scenarios: 18 + 7 },
  { name: "2026-07-28", flags: ["--requirements", "2026-07-28"], scenarios: 32 + 7 },
  { name: "2025-03-26 sign-in", flags: ["--suite", "backcompat"], scenarios: 2 },
  ...["no-prefetch", "verify-digest", "verify-size", "verify-frontmatter"].map((check) => ({
    name: `skills: ${check}`,
    flags: ["--scenario", `sep-2640-client-${check}`],
    scenarios: 1,
  })),
];

const SUITE = "node_modules/@modelcontextprotocol/conformance/dist/index.js";
const CLIENT = "node --import ./tests/conformance/take-turns.mjs tests/conformance/client.mjs";

/** A scenario of a suite, or one that ran alone. The suite also passes a client that did nothing, with no check run. */
const PASSED = /^(✓ \S+: [1-9]\d* passed, 0 failed|Passed: [1-9]\d*\/\d+, 0 failed, 0 warnings)$/gm;

/** Stricter than the suite's exit code, which overlooks unscored scenarios and a client that crashed. */
export function runSelection({ flags, scenarios }) {
  const folder = mkdtempSync(join(tmpdir(), "conformance-"));
  const options = ["--command", CLIENT, "--timeout", "600000", ...flags];
  const { status, stdout, stderr } = spawnSync(
    "node",
    ["--import", "./tests/conformance/loopback.mjs", SUITE, "client", ...options],
    { cwd: ROOT, encoding: "utf8", env: { ...process.env, CONFORMANCE_TURN: join(folder, "turn") } },
  );
  rmSync(folder, { recursive: true });

  const log = stderr + stdout;
  const passed = log.match(PASSED) ?? [];
  const problems = [...(log.match(/^(✗ .*|Client exited with code .*|Client timed out .*)$/gm) ?? [])];
  if (passed.length !== scenarios) problems.push(`${passed.length} of ${scenarios} scenarios passed`);
  if (status !== 0) problems.push(`the suite exited with ${status}`);
  return { passed, problems, log };
}
