// Runs rows for one client, inside that client's page or process.

/** `context` is passed on to each row's `prepare`. */
export function createDriver(rows, context) {
  const memories = [];
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const result = await instantiate(...args);
    memories.push(
      ...Object.values((result.instance ?? result).exports).filter(
        (value) => value instanceof WebAssembly.Memory,
      ),
    );
    return result;
  };

  let work;
  return {
    async prepare(id) {
      const { prepare, size } = rows.find((row) => row.id === id);
      work = await prepare({ ...context, size });
      return { note: work.note, count: work.count ?? 1 };
    },
    /** Milliseconds for one run. */
    async run() {
      const start = performance.now();
      const result = await work.run();
      const elapsed = performance.now() - start;
      work.check?.(result);
      return elapsed;
    },
    /** What one run gives. */
    async count() {
      const result = await work.run();
      work.check?.(result);
      return result;
    },
    wasmBytes: () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0),
    async finish() {
      await work?.close?.();
      work = undefined;
    },
  };
}
