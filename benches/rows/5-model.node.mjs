// The characters of text that a model reads of real servers' results. `../model-text.mjs` has the calls.
const measure = {
  unit: "count",
  open: (_stage, row, name) => ({
    async sample() {
      const { toldBy } = await import("../model-text.mjs");
      const told = (await toldBy(name)).slice(0, row.withLongResult ? undefined : -1);
      return told.reduce((sum, { text }) => sum + text.length, 0);
    },
  }),
};

const row = (id, title, withLongResult, most) => ({
  id: `model-${id}`,
  title,
  section: "model",
  measure,
  without: ["floor", "official", "sdk"],
  withLongResult,
  target: [most, "best peer"],
});

export const rows = [
  row("whole", "Characters for nine calls of the filesystem, memory and FastMCP servers, none cut", false, 1),
  row("cut", "Characters for those servers' nine calls and a log of 10,000 lines, which we cut", true, 0.25),
];
