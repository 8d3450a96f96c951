export const MODERN = "2026-07-28";
export const LAST_LEGACY = "2025-11-25";
export const HTTP_REVISIONS = [MODERN, LAST_LEGACY, "2025-06-18", "2025-03-26"];
export const ERAS = [MODERN, LAST_LEGACY];
