// Tells a turn that runs in another tab from one whose page is gone: the browser frees a closed page's locks.

const nameOf = (conversationId: string) => `mcp-chat turn ${conversationId}`;

/** A plain HTTP page has none, and so takes every turn but its own for ended. */
const locks: LockManager | undefined = navigator.locks;

export const holdingTurn = (conversationId: string, work: () => Promise<void>): Promise<void> =>
  locks?.request(nameOf(conversationId), work) ?? work();

/** No turn begins while `read` runs, which is told whether one is under way. */
export const checkingTurn = <Result>(
  conversationId: string,
  read: (isRunning: boolean) => Promise<Result>,
): Promise<Result> =>
  locks?.request(nameOf(conversationId), { mode: "shared", ifAvailable: true }, (lock) => read(!lock)) ??
  read(false);

export const afterTurn = (conversationId: string, work: () => void) =>
  locks?.request(nameOf(conversationId), { mode: "shared" }, work);
