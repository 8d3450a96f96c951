// A tool with an MCP App.
import { randomInt } from "node:crypto";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/server";
import { build } from "esbuild";
import { z } from "zod";
import { READ_ONLY, structured } from "./results.mjs";

const resourceUri = "ui://example/dice.html";
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** An app is one file, so its script is bundled into it. */
async function buildPage() {
  const options = { entryPoints: [beside("dice-app.js")], bundle: true, minify: true, write: false };
  const [html, { outputFiles }] = await Promise.all([
    readFile(beside("dice-app.html"), "utf8"),
    build(options),
  ]);
  return `${html}<script>${outputFiles[0].text}</script>`;
}

let page;

export function addDiceApp(server) {
  server.registerTool(
    "roll_dice",
    {
      title: "Roll dice",
      description: "Rolls six-sided dice, and shows them in an interactive app.",
      inputSchema: z.object({ count: z.int().min(1).max(8).default(5).meta({ title: "Number of dice" }) }),
      outputSchema: z.object({ dice: z.array(z.int()), total: z.int() }),
      annotations: READ_ONLY,
      _meta: { ui: { resourceUri } },
    },
    ({ count }) => {
      const dice = Array.from({ length: count }, () => randomInt(1, 7));
      return structured({ dice, total: dice.reduce((sum, die) => sum + die) });
    },
  );

  const about = {
    title: "Dice app",
    description: "The page that shows the dice.",
    mimeType: RESOURCE_MIME_TYPE,
  };
  server.registerResource("dice-app", resourceUri, about, async () => {
    page ??= buildPage();
    return { contents: [{ uri: resourceUri, mimeType: RESOURCE_MIME_TYPE, text: await page }] };
  });
}
