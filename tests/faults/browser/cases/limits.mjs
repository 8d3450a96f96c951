// Replies too big to keep. The mock stops at 300 MB.

import { textResult, unlessEcho } from "../../mock/features.mjs";
import { httpSse } from "../../mock/http-sse.mjs";
import { legacy } from "../../mock/legacy.mjs";
import { check, namesCause, saysText } from "../check.mjs";

const LIMIT_MB = 300;
const MEGABYTE = Buffer.alloc(1e6, "x");

/**
 * Sends the start of a valid reply, then text for as long as the client reads it. The reply never completes.
 */
const flood = unlessEcho(async (x, server) => {
  const [head] = JSON.stringify(x.envelope(textResult("@"))).split("@");
  x.startStream().write(`data: ${head}`);
  const stream = x.hasOwnSession ? x.session.streams[0] : x;
  for (server.sentMb = 0; stream.open && server.sentMb < LIMIT_MB; server.sentMb++) {
    await new Promise((flushed) => stream.res.write(MEGABYTE, flushed));
  }
});

export default [
  {
    name: "endless-sse-line",
    expect: "An SSE line that never ends is refused below 300 MB; the client stays usable.",
    server: () => legacy({ on: { "tools/call": flood } }),
    run: async ({ connect, url, attempt, server, until }) => {
      const client = await connect(url);
      const outcome = await attempt(client.callTool("flood", {}));
      if (outcome.state !== "rejected") return { outcome: { ...outcome, value: undefined } };
      const hungUp = await until(async () => !(await server("stillOpen", "tools/call")));
      return { outcome, hungUp, next: await client.callTool("echo", { text: "hello" }) };
    },
    verdict: ({ outcome, hungUp, next }, { sentMb }) => {
      check(outcome.state === "rejected" && sentMb < LIMIT_MB, `took ${sentMb} MB without refusing`);
      namesCause(outcome, /large|big|long|size|limit|exceed|bytes/i);
      check(hungUp, "rejected the call but kept the download open");
      saysText(next, "hello");
    },
  },
  // Without that option the stream is an EventSource, which shows nothing of a line until it ends.
  {
    name: "endless-sse-line-http-sse",
    expect: "So is one on the stream that every call shares, when it is read through `fetch`.",
    server: () => httpSse({ on: { "tools/call": flood } }),
    run: async ({ connect, url, attempt }) => {
      const client = await connect(url, { fetch, limits: { maxMessageBytes: 1e6 } });
      return attempt(client.callTool("flood", {}));
    },
    verdict: (outcome) => namesCause(outcome, /maxMessageBytes/),
  },
];
