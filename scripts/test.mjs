// Installs what is missing, builds, and runs every test.
import { run } from "./lib/run.mjs";
import * as toolchain from "./lib/toolchain.mjs";

toolchain.ensureBuildTools();
toolchain.ensureRecentNode();
toolchain.ensureWasmPack();
toolchain.ensureChromium();
toolchain.ensurePythonSdk();
toolchain.ensureFastMcp();
toolchain.ensureMcpGrafana();
toolchain.ensureDebian(["chromium-driver"], ["chromedriver"]);
toolchain.ensureDebian(["nginx"], ["nginx"]);
toolchain.ensureDebian(["openssl"], ["openssl"]);

run("node", ["scripts/build.mjs"]);
run("cargo", ["test", "--locked"]);
run("wasm-pack", ["test", "--headless", "--chrome", "--mode", "no-install"]);
run("node", ["--test", "--test-concurrency=1", "tests/**/*.test.mjs"]);
