/**
 * A copy that also has what a class gives its instances. Those fields are not enumerable, so that a method
 * which is no option draws no warning.
 * @type {(options: Record<string, unknown> | undefined) => object}
 */
export function copyWithInherited(options = {}) {
  const copy = { ...options };
  for (let base = Object.getPrototypeOf(options); base; base = Object.getPrototypeOf(base)) {
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(base))) {
      if (key in copy) continue;
      const inherited = typeof value === "function" ? value.bind(options) : options[key];
      Object.defineProperty(copy, key, { value: inherited, writable: true });
    }
  }
  return copy;
}
