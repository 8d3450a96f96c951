/** Milliseconds from importing a client to the result of its first call. `load` gives it and its transport. */
export async function timeToFirstResult(load) {
  const start = performance.now();
  const { connect, transport } = await load();
  const session = await connect(transport);
  const { tools } = await session.listTools();
  const { content } = await session.callTool({ name: tools[0].name, arguments: { a: 1, b: 2 } });
  const elapsed = performance.now() - start;
  if (content[0].text !== "done") throw new Error(`wrong result: ${content[0].text}`);
  return { elapsed, close: session.close };
}
