// The page's side of one script's worker. src/code drives it.
import { McpError } from "../../src/js/error.js";
import { decode, gunzip } from "../wasm/unpack.js";
import { startThread, type Thread } from "./thread.js";

let engine: Promise<{ source: string; module: WebAssembly.Module }> | undefined;

async function loadEngine() {
  try {
    const { source, gzipped, length } = await import("#code-engine");
    return { source, module: await WebAssembly.compile(await gunzip(decode(gzipped), length)) };
  } catch (cause) {
    engine = undefined;
    throw new McpError("unsupported", `The engine for scripts could not be loaded: ${cause}`, { cause });
  }
}

/** Each script has an engine of its own, so nothing of one is left for the next. */
export class Sandbox {
  #thread?: Thread;
  #isClosed = false;

  async open(allowance: unknown) {
    engine ??= loadEngine();
    const { source, module } = await engine;
    if (this.#isClosed) return;
    this.#thread = startThread(source);
    return this.#thread.ask({ module, allowance });
  }

  step(input: unknown) {
    return this.#thread?.ask(input);
  }

  close() {
    this.#isClosed = true;
    this.#thread?.close();
  }
}

/** Rejects where no worker can start. It does not load the engine. */
export async function checkWorkers() {
  const thread = startThread("listen(send);");
  await thread.ask(true).finally(thread.close);
}
