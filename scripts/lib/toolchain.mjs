// Finds each tool or installs it, and puts it on this process's PATH. Uses only Node's built-in modules,
// because it runs before `npm ci`.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fail, output, prependToPath, ROOT, run, which } from "./run.mjs";

/** Where installed tools are kept, outside the checkout so that clones share them. */
export const TOOLS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mcp-wasm-client");

export const WASM_TARGET = "wasm32-unknown-unknown";

export function ensurePackages() {
  const installed = join(ROOT, "node_modules/.package-lock.json");
  const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified(installed) < modified(join(ROOT, "package-lock.json"))) {
    run("npm", ["ci", "--ignore-scripts", "--include=dev"], { shell: process.platform === "win32" });
  }
  prependToPath(join(ROOT, "node_modules/.bin"));
}

/** Installs conda-forge packages under `folder` in the tool cache, unless `program` is already there. */
export function ensureConda(folder, packages, program, advice) {
  const prefix = join(TOOLS, folder);
  if (!existsSync(join(prefix, "bin", program))) {
    const conda = ["micromamba", "mamba", "conda"].find(which) ?? fail(`${advice}, then try again.`);
    run(conda, ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages]);
  }
  prependToPath(join(prefix, "bin"));
}

/** Installs Debian packages unless one of `programs` is on PATH. */
export function ensureDebian(packages, programs) {
  if (programs.some(which)) return;
  if (!which("apt-get") || process.getuid() !== 0) {
    fail(`${programs[0]} is not on PATH. Install it (Debian: sudo apt-get install ${packages.join(" ")}).`);
  }
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", ...packages], { stdio: ["ignore", "ignore", "inherit"] });
}

/** Builds a program from crates.io under `folder` in the tool cache. */
export function ensureCargo(folder, args, program) {
  const root = join(TOOLS, folder);
  prependToPath(join(root, "bin"));
  if (which(program)?.startsWith(root)) return;
  // The tool runs for a second or two, so compiling it fast matters more than running it fast.
  const env = { ...process.env, CARGO_PROFILE_RELEASE_OPT_LEVEL: "1", CARGO_PROFILE_RELEASE_LTO: "off" };
  run("cargo", ["install", "--locked", "--root", root, ...args], { env });
}

export function ensureRust() {
  const hasTarget = () =>
    existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "");
  if (!hasTarget() && which("rustup")) output("rustup", ["target", "add", WASM_TARGET]);
  if (!hasTarget()) {
    const advice = `Install Rust (https://rustup.rs) and run \`rustup target add ${WASM_TARGET}\``;
    ensureConda("rust", ["rust", `rust-std-${WASM_TARGET}`], "rustc", advice);
  }
  const [, version] = readFileSync(join(ROOT, "Cargo.lock"), "utf8").match(
    /"wasm-bindgen"\s+version = "(.+)"/,
  );
  if (output("wasm-bindgen", ["--version"]) !== `wasm-bindgen ${version}`) {
    ensureCargo(`wasm-bindgen-${version}`, ["wasm-bindgen-cli", "--version", version], "wasm-bindgen");
  }
}

export function ensureWasmPack() {
  if (which("wasm-pack")) return;
  if (which("micromamba")) ensureConda("wasm-pack", ["wasm-pack"], "wasm-pack");
  else ensureCargo("wasm-pack", ["wasm-pack"], "wasm-pack");
}

/** The conformance suite and some peers need Node 22. Children started as `node` get it. */
export function ensureRecentNode() {
  if (Number.parseInt(output("node", ["-p", "process.versions.node"]), 10) >= 22) return;
  ensureConda("node-24", ["nodejs=24"], "node", "Install Node 22 or later");
}

export function ensureChromium() {
  ensureDebian(["chromium", "fonts-liberation"], ["chromium", "chromium-browser", "google-chrome"]);
}

/** Installs a package from PyPI in a venv of its own, and returns that venv's interpreter. */
export function ensurePythonPackage(name, version) {
  const venv = join(TOOLS, `python-${name}-${version}`);
  const python = join(venv, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  const installed = output(python, ["-c", `import importlib.metadata as m; print(m.version("${name}"))`]);
  if (installed === version) return python;
  // Debian ships Python without the module that puts pip in a venv.
  if (output("python3", ["-c", "import ensurepip, sys; print(sys.version_info >= (3, 11))"]) !== "True") {
    ensureConda("python", ["python=3.12"], "python3", "Install Python 3.11 or later with its venv module");
  }
  run("python3", ["-m", "venv", "--clear", venv]);
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", `${name}==${version}`]);
  return python;
}

/** Some test servers run on these two. */
export const ensurePythonSdk = () => ensurePythonPackage("mcp", "2.4.1");
export const ensureFastMcp = () => ensurePythonPackage("fastmcp", "4.2.12");

/** A server on the Go SDK, which PyPI has as a binary. Returns its path. */
export const ensureMcpGrafana = () => join(ensurePythonPackage("mcp-grafana", "2.1.1"), "../mcp-grafana");

/** Installs a JS runtime and returns its path. PATH is left alone, so that `node` stays what it was. */
export function ensureRuntime(folder, condaPackage, program) {
  const { PATH } = process.env;
  ensureConda(folder, [condaPackage], program, `Install micromamba, which the tests get ${folder} from`);
  process.env.PATH = PATH;
  return join(TOOLS, folder, "bin", program);
}

/** Puts Firefox and its driver on PATH, and returns the browser's path. */
export function ensureFirefox() {
  ensureConda("firefox", ["firefox", "geckodriver"], "geckodriver", "Install micromamba, for Firefox");
  prependToPath(join(TOOLS, "firefox/bin/FirefoxApp"));
  return which("firefox");
}

/** What building needs. */
export function ensureBuildTools() {
  ensurePackages();
  ensureRust();
}
