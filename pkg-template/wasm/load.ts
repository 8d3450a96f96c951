import { McpError } from "../../src/js/error.js";

type Init = (options: { module_or_path: WebAssembly.Module }) => Promise<{ boot(): void }>;

/** Returns the function that loads a module once. A failed load is tried again by the next caller. */
export function loader(init: Init, embedded: string): () => Promise<void> {
  let loading: Promise<void> | undefined;
  return () => {
    loading ??= compile(embedded)
      .then((module) => init({ module_or_path: module }))
      .then((exports) => exports.boot())
      .catch((cause: unknown) => {
        loading = undefined;
        throw explain(cause);
      });
    return loading;
  };
}

async function compile(embedded: string): Promise<WebAssembly.Module> {
  const binary = atob(embedded);
  const gzipped = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) gzipped[index] = binary.charCodeAt(index);
  const inflated = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(inflated).arrayBuffer());
}

function explain(cause: unknown): McpError {
  const message = /unsafe-eval|content security|CSP/i.test(String(cause))
    ? "The page's Content Security Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src."
    : `This runtime could not load mcp-wasm-client's WebAssembly module: ${cause}`;
  return new McpError("unsupported", message, { cause });
}
