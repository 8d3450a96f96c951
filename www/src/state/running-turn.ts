import { signal } from "@preact/signals";

/** Set while a turn is under way. Aborting it stops the turn. */
export const runningTurn = signal<AbortController | undefined>();
