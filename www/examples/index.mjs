// The example server. The same tools run in both eras: the SDK turns `inputRequired` into requests for the old one.
import { McpServer } from "@modelcontextprotocol/server";
import { serveMcp } from "../server/mcp.mjs";
import { addBasicTools } from "./basics.mjs";
import { addDiceApp } from "./dice.mjs";
import { addLibrary } from "./library.mjs";
import { addMediaTools } from "./media.mjs";
import { addQuestionTools, confirmationPages } from "./questions.mjs";
import { skills } from "./skills.mjs";

export async function serveExample({ era, pageOrigin, port }) {
  const confirmations = confirmationPages(() => running.origin);
  function createServer() {
    const server = new McpServer(
      { name: `example-${era}`, title: "Example server", version: "1.0.0" },
      { extensions: [skills] },
    );
    addDiceApp(server);
    addMediaTools(server);
    addQuestionTools(server, confirmations);
    addBasicTools(server);
    addLibrary(server);
    return server;
  }
  const running = await serveMcp({ era, createServer, pageOrigin, port, otherPages: confirmations.handle });
  return running;
}
