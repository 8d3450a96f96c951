/** Seeded choices, so that a failure repeats. */
export function seeded(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = (choices) => choices[below(choices.length)];
  const several = (most, make) => Array.from({ length: below(most + 1) }, make);
  return { below, pick, several };
}
