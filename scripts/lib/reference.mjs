// The API reference, read from the built package's type declarations by the compiler.
import { join } from "node:path";
import { API, SymbolFlags } from "typescript/sync";
import { ENTRY_POINTS } from "./bundle.mjs";
import { ROOT } from "./run.mjs";

const ABOUT = "Generated from the package's types by `npm run docs`. To change it, edit their doc comments.";

/** Each export of each entry point: `{ entry, name, isValue, isProtocol, summary, declaration }`. */
export function publicExports() {
  const api = new API({ cwd: ROOT });
  const typesOf = (entry) => join(ROOT, `pkg/types/${ENTRY_POINTS[entry]}.d.ts`);
  const entries = Object.keys(ENTRY_POINTS);
  try {
    const program = api.createProgram(entries.map(typesOf), { types: [] });
    const { checker } = program.getProject();
    return entries.flatMap((entry) => {
      const module = checker.getSymbolAtLocation(program.getSourceFile(typesOf(entry)));
      return checker.getExportsOfModule(module).map((symbol) => ({ entry, ...describe(symbol, checker) }));
    });
  } finally {
    api.close();
  }
}

function describe(exported, checker) {
  const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const nodes = symbol.declarations.map((handle) => handle.resolve());
  return {
    name: exported.name,
    isValue: Boolean(symbol.flags & SymbolFlags.Value),
    isProtocol: nodes[0].getSourceFile().fileName.includes("/types/protocol/"),
    summary: checker.getDocumentationCommentOfSymbol(symbol),
    declaration: nodes
      .map((node) => node.getText().replace(/^(export )?(declare )?/, ""))
      .join("\n")
      .replace(/^( {4})+/gm, (indent) => " ".repeat(indent.length / 2)),
  };
}

/** The text of each page, by its path. */
export function referencePages() {
  const pages = new Map();
  const byKindAndName = (a, b) => b.isValue - a.isValue || a.name.localeCompare(b.name, "en");
  for (const item of publicExports().sort(byKindAndName)) {
    const page = item.isProtocol ? "protocol" : item.entry === "index" ? "client" : item.entry;
    pages.set(page, [...(pages.get(page) ?? []), item]);
  }
  const names = [...pages.keys()].sort();
  const navigation = names.map((name) => `[${name}](${name}.md)`).join(" · ");
  return new Map(names.map((name) => [`docs/api/${name}.md`, render(pages.get(name), navigation)]));
}

function render(items, navigation) {
  const [{ entry, isProtocol }] = items;
  const specifier = `\`mcp-wasm-client${entry === "index" ? "" : `/${entry}`}\``;
  const title = isProtocol ? `Protocol types in ${specifier}` : specifier;
  const contents = items.map(({ name }) => `[\`${name}\`](#${name.toLowerCase()})`).join(", ");
  const sections = items.map(
    ({ name, summary, declaration }) => `## ${name}\n\n${summary}\n\n\`\`\`ts\n${declaration}\n\`\`\``,
  );
  return `${[`# ${title}`, navigation, ABOUT, contents, ...sections].join("\n\n")}\n`;
}
