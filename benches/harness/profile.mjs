/** Profiles a page, and returns the function that stops and prints where its time went. */
export async function startProfile(devtools) {
  await devtools.send("Profiler.enable");
  await devtools.send("Profiler.setSamplingInterval", { interval: 100 });
  await devtools.send("Profiler.start");
  return async () => {
    const { profile } = await devtools.send("Profiler.stop");
    const hits = new Map();
    for (const { callFrame, hitCount } of profile.nodes) {
      const name =
        callFrame.functionName.replaceAll(/mcp_wasm_client::|::h[\da-f]{16}/g, "") ||
        `line ${callFrame.lineNumber}`;
      if (name !== "(idle)") hits.set(name, (hits.get(name) ?? 0) + hitCount);
    }
    const total = [...hits.values()].reduce((sum, count) => sum + count);
    for (const [name, count] of [...hits].sort((a, b) => b[1] - a[1]).slice(0, 30)) {
      console.log(`${((100 * count) / total).toFixed(1).padStart(7)}%  ${name.slice(-130)}`);
    }
  };
}
