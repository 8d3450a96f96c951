// Plain results, structured output and progress.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { READ_ONLY, structured, text } from "./results.mjs";

export function addBasicTools(server) {
  server.registerTool(
    "count_down",
    {
      title: "Count down",
      description: "Waits for some seconds, reporting its progress. It can be stopped.",
      inputSchema: z.object({ seconds: z.number().min(0).max(600).default(5).meta({ title: "Seconds" }) }),
      annotations: READ_ONLY,
    },
    async ({ seconds }, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      const total = Math.ceil(seconds * 4);
      for (let progress = 0; progress < total; progress++) {
        const params = {
          progressToken,
          progress,
          total,
          message: `${Math.ceil(seconds - progress / 4)} s to go`,
        };
        if (progressToken !== undefined) await mcpReq.notify({ method: "notifications/progress", params });
        await sleep(250, undefined, { signal: mcpReq.signal });
      }
      return text("Lift-off!");
    },
  );

  server.registerTool(
    "measure_text",
    {
      title: "Measure a text",
      description:
        "Counts words and sentences, as structured output that the client checks against a schema.",
      inputSchema: z.object({ text: z.string().min(1).meta({ title: "Text" }) }),
      outputSchema: z.object({ words: z.int(), sentences: z.int(), longestWord: z.string() }),
      annotations: READ_ONLY,
    },
    ({ text }) => {
      const split = (granularity) => [...new Intl.Segmenter("en", { granularity }).segment(text)];
      const words = split("word").filter(({ isWordLike }) => isWordLike);
      return structured({
        words: words.length,
        sentences: split("sentence").length,
        longestWord: words.reduce((best, { segment }) => (segment.length > best.length ? segment : best), ""),
      });
    },
  );

  server.registerTool(
    "add",
    {
      title: "Add",
      description: "Adds two numbers.",
      inputSchema: z.object({ a: z.number(), b: z.number() }),
      annotations: READ_ONLY,
    },
    ({ a, b }) => text(`${a + b}`),
  );
}
