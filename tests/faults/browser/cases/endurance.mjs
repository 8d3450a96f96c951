// More calls than a browser will hold, and a stream that the browser reads for ever.
import { otherTools } from "../../mock/features.mjs";
import { httpSse } from "../../mock/http-sse.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { modern } from "../../mock/modern.mjs";
import { same, saysText } from "../check.mjs";

/** Adds the action `startEndlessLine`, after which the newest stream carries one line that never ends. */
async function withEndlessLine(starting) {
  const server = await starting;
  server.startEndlessLine = () => {
    const stream = server.seen("GET").at(-1);
    stream.write("data: ");
    const drip = setInterval(() => stream.res.write("x".repeat(1000)), 20);
    stream.res.on("close", () => clearInterval(drip));
    stream.write = () => stream;
  };
  return server;
}

export default [
  {
    name: "thousands-of-calls",
    expect: "Calls past the browser's limit wait their turn, and each is sent once.",
    server: () => legacy(),
    run: async ({ connect, url }) => {
      const client = await connect(url);
      const texts = Array.from({ length: 2000 }, (_, index) => `${index}`);
      const results = await Promise.all(texts.map((text) => client.callTool("echo", { text })));
      return results.filter((result, index) => result.content[0].text === texts[index]).length;
    },
    verdict: (right, server) =>
      same([right, server.count("tools/call")], [2000, 2000], "the results and the calls"),
  },
  {
    name: "tools-change-while-queued",
    expect: "A call that waited its turn while the tools changed is put to `beforeResend`.",
    server: () => modern(otherTools(() => {})),
    run: async ({ connect, url, server, until, attempt }) => {
      let changes = 0;
      const client = await connect(url, { onToolsChanged: () => changes++ });
      await until(() => server("openStreams"));
      const abort = new AbortController();
      for (let index = 0; index < 600; index++)
        client.callTool("hang", {}, { signal: abort.signal }).catch(() => {});
      const queued = attempt(
        client.callTool("echo", {}, { beforeResend: () => Promise.reject(new Error("changed")) }),
      );
      await server("announceTools");
      await until(() => changes);
      abort.abort();
      return queued;
    },
    verdict: ({ message }) => same(message, "changed", "the call's error"),
  },
  {
    name: "http-sse-endless-line",
    expect: "An EventSource that is stuck in an endless line is replaced.",
    server: () => withEndlessLine(httpSse()),
    run: async ({ connect, url, server, until }) => {
      let changes = 0;
      const client = await connect(url, { keepAliveMs: 1000, onToolsChanged: () => changes++ });
      await server("startEndlessLine");
      await until(() => changes);
      return client.callTool("echo", { text: "hello" });
    },
    verdict(result, server) {
      saysText(result, "hello");
      same(server.seen("GET")[0].open, false, "whether the first stream is open");
    },
  },
  {
    name: "get-stream-endless-line",
    expect: "A notification stream that is stuck in an endless line is replaced, though requests work.",
    server: () => withEndlessLine(legacy()),
    run: async ({ connect, url, server, until }) => {
      let changes = 0;
      await connect(url, { keepAliveMs: 200, onToolsChanged: () => changes++ });
      await until(() => server("openStreams"));
      await server("startEndlessLine");
      return until(() => changes);
    },
    verdict: (heard, server) =>
      same([heard, server.seen("GET")[0].open], [true, false], "the change and the first stream"),
  },
];
