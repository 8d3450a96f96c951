// Bundles the page against the built package. Run as a script, it writes the static site to www/dist.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const WWW = fileURLToPath(new URL(".", import.meta.url));

/** The site's files, by name. */
export async function buildSite() {
  const { outputFiles } = await build({
    absWorkingDir: WWW,
    entryPoints: { main: "src/main.tsx", callback: "src/callback.ts", styles: "styles/index.css" },
    outdir: "dist",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".woff2": "file" },
    write: false,
  });
  const copied = [
    ...readdirSync(join(WWW, "public")).map((name) => join(WWW, "public", name)),
    fileURLToPath(import.meta.resolve("mcp-wasm-client/sandbox.html")),
  ];
  return new Map([
    ...outputFiles.map(({ path, contents }) => [basename(path), contents]),
    ...copied.map((path) => [basename(path), readFileSync(path)]),
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = await buildSite();
  const dist = join(WWW, "dist");
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  for (const [name, contents] of files) writeFileSync(join(dist, name), contents);
  console.log(`The site is in ${dist}`);
}
