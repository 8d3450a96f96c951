// The examples of the client's guides run, and do what their pages say.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { transformSync } from "esbuild";
import { write } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/run.mjs";
import { serveCalculator } from "../packaging/support/server.mjs";
import { snippets } from "./markdown.mjs";

/** Writes a snippet where the package's name resolves, and returns its path. */
function program({ page, line, code }, url = "") {
  const file = join(ROOT, `target/guides/${page}.${line}.mjs`);
  write(file, transformSync(code.replaceAll("https://example.com/mcp", url), { loader: "ts" }).code);
  return file;
}

const example = (page, word) => snippets(page, ["ts"]).find(({ code }) => code.includes(word));

async function runAgainstCalculator(t, page, word) {
  const server = await serveCalculator();
  t.after(server.stop);
  await import(pathToFileURL(program(example(page, word), server.url)));
  return server;
}

test("the OpenTelemetry recipe makes a span for each call, and sends its traceparent", async (t) => {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  const server = await runAgainstCalculator(t, "docs/testing.md", "intercept");

  const spans = exporter.getFinishedSpans();
  assert.deepEqual(
    spans.map(({ name }) => name),
    ["tools/list", "tools/call"],
  );
  for (const span of spans) {
    const { traceId, spanId } = span.spanContext();
    const sent = server.messages(span.name).map(({ params }) => params._meta.traceparent);
    assert.deepEqual(sent, [`00-${traceId}-${spanId}-01`]);
  }
});

test("the resumed client neither negotiates nor lists", async (t) => {
  const log = t.mock.method(console, "log", () => {});
  const server = await runAgainstCalculator(t, "docs/reconnecting.md", "resume");
  assert.deepEqual(log.mock.calls[0].arguments, [{ sum: 3 }]);
  const counts = ["server/discover", "tools/list", "tools/call"].map((name) => server.messages(name).length);
  assert.deepEqual(counts, [1, 1, 1]);
});

test("the example of a test passes", async () => {
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  const args = ["--test-reporter=tap", program(example("docs/testing.md", "node:test"))];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env, timeout: 30_000 });
  assert.match(stdout, /^# pass 1$/m);
});
