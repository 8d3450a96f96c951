// Tries the package in every runtime, bundler and browser. `npm test` runs the quick ones.
import { run } from "./lib/run.mjs";
import * as toolchain from "./lib/toolchain.mjs";

toolchain.ensureBuildTools();
toolchain.ensureRecentNode();
toolchain.ensureWasmPack();
toolchain.ensureChromium();
toolchain.ensureFirefox();

run("node", ["scripts/build.mjs"]);
run("wasm-pack", ["test", "--headless", "--firefox", "--mode", "no-install"]);
run("node", ["--test", "--test-concurrency=1", "tests/packaging/*.{test,slow}.mjs", "tests/www/*.slow.mjs"]);
