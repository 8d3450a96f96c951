// Installs what is missing, builds, and serves the chat page with its example servers. PORT chooses the port.
import { fail, run } from "./lib/run.mjs";

const port = Number(process.env.PORT || 8750);
if (!Number.isInteger(port) || port < 0 || port > 65532) fail("PORT must be a number from 0 to 65532.");

console.error("Building. The first time, this also installs the build tools, which takes a few minutes.");
run(process.execPath, ["scripts/build.mjs", "--quick"]);

// Imported only now, because it needs the packages that the build installs.
const { startSite } = await import("../www/server/site.mjs");
const { origin, examples } = await startSite(port);
for (const [era, url] of Object.entries(examples)) console.error(`Example server (${era}): ${url}`);
console.log(`Open ${origin}/`);
