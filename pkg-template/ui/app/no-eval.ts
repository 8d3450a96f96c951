import { config } from "zod/v4/core";

/** Zod tries `new Function` as it builds its first schema, which a strict CSP reports as a violation. */
export const zodSettings = config({ jitless: true });
