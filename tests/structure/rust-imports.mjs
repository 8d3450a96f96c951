// Which files of a crate each of its files imports from. A re-exported name counts for the file that defines it.
import { withoutCommentsAndLiterals } from "./rust-paths.mjs";

const USE = /(\bpub(?:\([^)]*\))? )?\buse ([^;]+);/g;
const PATH = /(?<![\w:])\w+(?:::\w+)+/g;
const INLINE_TESTS = /^#\[cfg\((?:all\()?test\b.*\n(?:pub\S* )?mod \w+ \{[\s\S]*?^\}/gm;

const moduleOf = (file) =>
  file
    .replace(/(\/mod|\/lib)?\.rs$/, "")
    .split("/")
    .slice(1);

/** Spells out `a::{b, c::{d as e}}` as paths, each with the name that it brings into scope. */
function expand(tree) {
  const groups = [[]];
  const found = [];
  let path = [];
  let alias;
  for (const [token, renamed] of `${tree},`.matchAll(/\bas\s+(\w+)|\w+|[{},*]/g)) {
    if (renamed) alias = renamed;
    else if (token === "{") groups.push([...groups.at(-1), ...path.splice(0)]);
    else if (token !== "," && token !== "}") path.push(token);
    else {
      const full = [...groups.at(-1), ...path].filter((name, index) => index === 0 || name !== "self");
      if (path.length > 0) found.push({ path: full, name: alias ?? full.at(-1) });
      [path, alias] = [[], undefined];
      if (token === "}") groups.pop();
    }
  }
  return found;
}

function parse(file, source) {
  const code = withoutCommentsAndLiterals(source).replace(INLINE_TESTS, "");
  const uses = [...code.matchAll(USE)].flatMap(([, , tree]) => expand(tree));
  const inline = (code.replace(USE, "").match(PATH) ?? []).map((path) => path.split("::"));
  return { file, module: moduleOf(file), uses, paths: [...uses.map(({ path }) => path), ...inline] };
}

/** Takes a Map from each file's path, which starts with `src/`, to its source. Returns `[from, to]` pairs. */
export function rustImports(sources) {
  const files = [...sources].map(([file, source]) => parse(file, source));
  const byModule = new Map(files.map((file) => [file.module.join("::"), file]));
  const child = (parent, name) => byModule.get([...parent.module, name].join("::"));

  /** The file that defines the end of `path`, as it is written in `from`. Undefined for another crate's. */
  function resolve(from, path, followed = []) {
    let at = from;
    for (const [index, name] of path.entries()) {
      const imported = at.uses.find((use) => use.name === name && !followed.includes(use));
      if (name === "crate") at = byModule.get("");
      else if (name === "super") at = byModule.get(at.module.slice(0, -1).join("::"));
      else if (child(at, name)) at = child(at, name);
      else if (imported)
        return resolve(at, [...imported.path, ...path.slice(index + 1)], [...followed, imported]);
      else if (name !== "self") return index === 0 && followed.length === 0 ? undefined : at;
    }
    return at;
  }

  return files.flatMap((from) => {
    const targets = new Set(from.paths.map((path) => resolve(from, path)));
    return [...targets].filter((to) => to && to !== from).map((to) => [from.file, to.file]);
  });
}
