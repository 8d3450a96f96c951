// Rewrites the figures in docs/benchmarks.md, which lie between `<!-- name -->` and `<!-- end -->`.
import { availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { read, write } from "../../scripts/lib/files.mjs";

const PAGE = "docs/benchmarks.md";
const PEER_PACKAGES = ["@modelcontextprotocol/client", "@modelcontextprotocol/sdk", "@ai-sdk/mcp"];

function machine(chromiumVersion) {
  const { devDependencies } = JSON.parse(read("package.json"));
  const peers = PEER_PACKAGES.map((name) => `\`${name}\` ${devDependencies[name]}`).join(", ");
  const hardware = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `Measured on ${hardware}; ${type()}, Chromium ${chromiumVersion}, Node ${process.versions.node}.\nLoad average over the last five minutes of the run: ${loadavg()[1].toFixed(1)}.\nPeers: ${peers}.`;
}

/** `tables` has the Markdown of some sections. The others stay as they are. */
export function writeDocument(tables, chromiumVersion) {
  let page = read(PAGE);
  for (const [name, text] of Object.entries({ machine: machine(chromiumVersion), ...tables })) {
    const place = new RegExp(`<!-- ${name} -->.*?<!-- end -->`, "s");
    if (!place.test(page)) throw new Error(`${PAGE} has no place for the section "${name}"`);
    page = page.replace(place, () => `<!-- ${name} -->\n${text}\n<!-- end -->`);
  }
  write(PAGE, page);
}
