// What the examples of docs/frameworks.md export.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { write } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { snippets } from "../docs/markdown.mjs";

/** `folder` is one for each test file, since those run side by side. */
export async function frameworkExamples(folder) {
  const examples = {};
  for (const { line, code } of snippets("docs/frameworks.md", ["ts"])) {
    // Inside the checkout, where the imports resolve.
    const file = `target/framework-examples/${folder}/${line}.mts`;
    write(file, code);
    Object.assign(examples, await import(pathToFileURL(join(ROOT, file))));
  }
  return examples;
}
