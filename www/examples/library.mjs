// A resource, a resource template and a prompt.
import { readFile } from "node:fs/promises";
import { ResourceTemplate } from "@modelcontextprotocol/server";
import { z } from "zod";

const zonesWith = (typed) =>
  Intl.supportedValuesOf("timeZone").filter((zone) => zone.toLowerCase().includes(typed.toLowerCase()));

export function addLibrary(server) {
  server.registerResource(
    "readme",
    "example://readme",
    { title: "README", description: "This project's README.", mimeType: "text/markdown" },
    async ({ href }) => {
      const text = await readFile(new URL("../../README.md", import.meta.url), "utf8");
      return { contents: [{ uri: href, mimeType: "text/markdown", text }] };
    },
  );

  server.registerResource(
    "clock",
    new ResourceTemplate("example://clock/{+zone}", { list: undefined, complete: { zone: zonesWith } }),
    { title: "World clock", description: "The time in a zone, such as Asia/Tokyo.", mimeType: "text/plain" },
    ({ href }, { zone }) => {
      const text = new Date().toLocaleString("en", { timeZone: zone, dateStyle: "full", timeStyle: "long" });
      return { contents: [{ uri: href, mimeType: "text/plain", text }] };
    },
  );

  server.registerPrompt(
    "explain",
    {
      title: "Explain simply",
      description: "A prompt that asks for a short explanation of a topic.",
      argsSchema: z.object({ topic: z.string().describe("What to explain") }),
    },
    ({ topic }) => ({
      messages: [
        { role: "user", content: { type: "text", text: `Explain ${topic} in three short sentences.` } },
      ],
    }),
  );
}
