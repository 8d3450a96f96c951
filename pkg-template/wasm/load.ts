import { McpError } from "../../src/js/error.js";

/** Gives a module's bytes, or the module itself where the runtime has compiled it already. */
export type Binary = () => Promise<BufferSource> | BufferSource | WebAssembly.Module;

/** Instantiates a module and joins it to its JS glue. */
type Link = (module: BufferSource | WebAssembly.Module) => Promise<void>;

/** Returns the function that loads a module once. A failed load is tried again by the next caller. */
export function loader(binary: Binary, link: Link): () => Promise<void> {
  let loading: Promise<void> | undefined;
  const start = async () => link(await binary());
  return () =>
    (loading ??= start().catch((cause: unknown) => {
      loading = undefined;
      throw explain(cause);
    }));
}

function explain(cause: unknown): McpError {
  const message = /unsafe-eval|content security|CSP/i.test(String(cause))
    ? "A Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to the script-src of the page or the worker. In an extension, that is in the manifest's content_security_policy.extension_pages."
    : `This runtime could not load mcp-wasm-client's WebAssembly module: ${cause}`;
  return new McpError("unsupported", message, { cause });
}
