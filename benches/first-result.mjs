/** Connects and lists the tools. Gives what a later client can resume from, as it would come out of storage. */
export async function earlierVisit({ connect }, transport, era) {
  const session = await connect(transport, { era });
  const { tools } = await session.listTools();
  const stored = JSON.stringify(session.snapshot(tools));
  await session.close({ keepSession: true });
  return JSON.parse(stored);
}

/** Connects, lists the tools unless it resumes, and makes one call. Gives the open session. */
export async function firstResult({ connect }, transport, options = {}) {
  const session = await connect(transport, options);
  if (!options.resume) await session.listTools();
  const { structuredContent } = await session.callTool({ name: "rows", arguments: { size: 1 } });
  if (structuredContent.rows.length !== 1) throw new Error("wrong result");
  return session;
}
