// Import circles between the files and folders that share a folder.

/** Takes `[from, to]` pairs of paths. Describes each circle by the imports that make it. */
export function circles(imports) {
  // An import counts between the two entries of the innermost folder that holds both of its files.
  const edges = new Map();
  for (const [from, to] of imports) {
    const [left, right] = [from.split("/"), to.split("/")];
    const length = left.findIndex((name, index) => name !== right[index]) + 1;
    const [start, end] = [left, right].map((names) => names.slice(0, length).join("/"));
    if (!edges.has(start)) edges.set(start, new Map());
    edges.get(start).set(end, `${from} -> ${to}`);
  }
  const found = [...edges.keys()].flatMap((start) => shortestCircle(edges, start) ?? []);
  return [...new Set(found)];
}

function shortestCircle(edges, start) {
  const trails = new Map([[start, []]]);
  for (const [at, trail] of trails) {
    for (const [next, reason] of edges.get(at) ?? []) {
      if (next === start) return [...trail, reason].sort().join(", ");
      if (!trails.has(next)) trails.set(next, [...trail, reason]);
    }
  }
}
