// The public test suites of JSON Schema and of URI templates, read from ../shared/data.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { expandUriTemplate, validate } from "mcp-wasm-client";
import { ROOT } from "../../scripts/lib/run.mjs";

const DATA = join(ROOT, "../shared/data");
const skip = !existsSync(DATA) && "../shared/data is absent";

const readFolder = (folder) =>
  readdirSync(join(DATA, folder))
    .filter((file) => file.endsWith(".json"))
    .map((file) => [file, JSON.parse(readFileSync(join(DATA, folder, file), "utf8"))]);

/** Whether the error is about a document that the suite expects a validator to fetch or to know. */
const isRemote = (error, schema) =>
  /leads nowhere|dialect/.test(error.message) &&
  /localhost:1234|"\$ref":"https?:\/\/json-schema\.org/.test(JSON.stringify(schema));

const SUITES = [
  { folder: "draft2020-12", refusals: 53 },
  { folder: "draft7", refusals: 27, dialect: "http://json-schema.org/draft-07/schema#" },
  { folder: "formats", refusals: 0, options: { formats: true } },
];

for (const { folder, refusals, dialect, options } of SUITES) {
  test(`JSON Schema Test Suite: ${folder}`, { skip }, async (t) => {
    const wrong = [];
    const counts = { right: 0, refused: 0 };
    for (const [file, groups] of readFolder(`json-schema-test-suite/${folder}`)) {
      for (const group of groups) {
        const schema =
          dialect && typeof group.schema === "object" ? { $schema: dialect, ...group.schema } : group.schema;
        for (const { description, data, valid } of group.tests) {
          const outcome = await validate(schema, data, options).catch((error) => error);
          if (Array.isArray(outcome) && (outcome.length === 0) === valid) counts.right++;
          else if (!Array.isArray(outcome) && isRemote(outcome, schema)) counts.refused++;
          else
            wrong.push(
              `${file}: ${group.description}: ${description}: ${outcome.message ?? "wrong verdict"}`,
            );
        }
      }
    }
    t.diagnostic(JSON.stringify(counts));
    assert.deepEqual(wrong, []);
    assert.ok(counts.right > 0);
    assert.equal(counts.refused, refusals);
  });
}

test("uritemplate-test", { skip }, async (t) => {
  let count = 0;
  for (const [, groups] of readFolder("uritemplate-test")) {
    for (const { variables, testcases } of Object.values(groups)) {
      for (const [template, expected] of testcases) {
        const expansion = expandUriTemplate(template, variables);
        if (expected === false) await assert.rejects(expansion, { kind: "usage" }, template);
        else assert.ok([expected].flat().includes(await expansion), `${template} gave ${await expansion}`);
        count++;
      }
    }
  }
  t.diagnostic(`${count} cases`);
  assert.ok(count > 0);
});
