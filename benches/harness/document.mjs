// Rewrites the figures in docs/benchmarks.md, which lie between `<!-- name -->` and `<!-- end -->`.
import { availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { read, write } from "../../scripts/lib/files.mjs";
import { chart } from "./chart.mjs";
import { markdownTable } from "./report.mjs";

const PAGE = "docs/benchmarks.md";
const PEER_PACKAGES = ["@modelcontextprotocol/client", "@modelcontextprotocol/sdk", "@ai-sdk/mcp"];

function machine(chromiumVersion) {
  const { devDependencies } = JSON.parse(read("package.json"));
  const peers = PEER_PACKAGES.map((name) => `\`${name}\` ${devDependencies[name]}`).join(", ");
  const hardware = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `Measured on ${hardware}; ${type()}, Chromium ${chromiumVersion}, Node ${process.versions.node}.\nLoad average over the last five minutes of the run: ${loadavg()[1].toFixed(1)}.\nPeers: ${peers}.`;
}

export function writeDocument(results, chromiumVersion) {
  const section = (name) => results.filter(({ row }) => row.section === name);
  const fill = (_, name) =>
    `<!-- ${name} -->\n${name === "machine" ? machine(chromiumVersion) : markdownTable(section(name))}\n<!-- end -->`;
  write(PAGE, read(PAGE).replaceAll(/<!-- (\w+) -->.*?<!-- end -->/gs, fill));
  write("docs/benchmarks.svg", chart(section("main")));
}
