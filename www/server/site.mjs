// Everything that `npm start` runs: the page with its relay, the app sandbox and the example servers, each on its own origin.
import { buildSite } from "../build.mjs";
import { serveExample } from "../examples/index.mjs";
import { serveFiles } from "./files.mjs";
import { relay } from "./relay.mjs";

/** Takes `port` and the three after it, or free ports where they are taken or `port` is 0. */
export async function startSite(port = 0) {
  const after = (offset) => port && port + offset;
  const files = await buildSite();
  const page = await serveFiles(files, { port, handlers: new Map([["relay", relay]]) });
  const pageOrigin = page.origin;
  const modern = await serveExample({ era: "modern", pageOrigin, port: after(1) });
  const legacy = await serveExample({ era: "legacy", pageOrigin, port: after(2) });
  const sandboxFiles = new Map([["sandbox.html", files.get("sandbox.html")]]);
  const sandbox = await serveFiles(sandboxFiles, { port: after(3), framedBy: pageOrigin });

  const examples = { modern: modern.url, legacy: legacy.url };
  files.set(
    "config.json",
    JSON.stringify({ version: 1, examples, sandboxUrl: `${sandbox.origin}/sandbox.html`, relayUrl: "relay" }),
  );
  return {
    origin: pageOrigin,
    examples,
    stop() {
      for (const server of [page, modern, legacy, sandbox]) server.stop();
    },
  };
}
