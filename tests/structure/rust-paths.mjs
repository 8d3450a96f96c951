// Which of the crate's top-level names a Rust file mentions.

const COMMENT_OR_LITERAL = /\/\/.*|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/g;

export const withoutCommentsAndLiterals = (source) => source.replace(COMMENT_OR_LITERAL, "");

/** `depth` is how many `super`s lead from the file to the crate's root. */
export function namesFromRoot(source, depth) {
  const code = withoutCommentsAndLiterals(source);
  // In an inline module, such as the tests at a file's end, `super` is one level lower.
  const [outer, inline = ""] = code.split(/^mod \w+ \{([\s\S]*)/m);
  return [...namesAt(outer, depth), ...namesAt(inline, depth + 1)];
}

function namesAt(code, depth) {
  const root = new RegExp(`\\b(?:crate::|(?:super::){${depth}})(?:(\\w+)|\\{([^;]*)\\};)`, "g");
  return [...code.matchAll(root)].flatMap(([, name, group]) => name ?? firstSegments(group));
}

function firstSegments(group) {
  const flatter = group.replace(/\{[^{}]*\}/g, "");
  return flatter === group
    ? group.split(",").flatMap((path) => path.match(/\w+/) ?? [])
    : firstSegments(flatter);
}
