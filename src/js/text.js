/** @type {(template: string, values: unknown[]) => string} */
export const fill = (template, values) => template.replace(/{}/g, () => show(values.shift()));

/** @type {(value: unknown) => string} */
function show(value) {
  try {
    // Far more than any message needs, and little enough that joining cannot overflow a string.
    return String(value).slice(0, 1e8);
  } catch {
    return `an unreadable ${typeof value}`;
  }
}

/**
 * By flags, and then by source. A key that joined the two would be hashed anew at every use.
 * @type {Record<string, Map<string, RegExp>>}
 */
const compiled = {};

/** @type {(source: string, flags: string) => RegExp} */
export function regexp(source, flags) {
  compiled[flags] ??= new Map();
  const bySource = compiled[flags];
  let known = bySource.get(source);
  if (!known) {
    known = new RegExp(source, flags);
    bySource.set(source, known);
  }
  known.lastIndex = 0;
  return known;
}

/** @type {(text: unknown, source: string) => boolean} */
export const matches = (text, source) => typeof text === "string" && regexp(source, "i").test(text);

/** @type {(text: unknown, source: string) => RegExpExecArray | null} */
export const captures = (text, source) => (typeof text === "string" ? regexp(source, "i").exec(text) : null);
