// The workshop as a program: `node stdio.mjs REVISION`.
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { serveChannel } from "./channel.mjs";
import { workshop } from "./workshop.mjs";

const revision = process.argv[2];
serveChannel(new StdioServerTransport(), revision, workshop({ revision }));
