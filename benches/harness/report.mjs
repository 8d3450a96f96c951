// Results as text: a result is `{ row, unit, cells }`.

export const CLIENTS = {
  floor: "Floor",
  ours: "Ours",
  official: "Official",
  sdk: "SDK 1.x",
  "ai-sdk": "ai-sdk",
};
export const PEERS = ["official", "sdk", "ai-sdk"];

/** Ten times the input may cost this much more, which leaves room for caches and noise. */
const MOST_GROWTH = 15;

const rounded = (number) => Number(number.toPrecision(3)).toLocaleString("en");

export function quantity(value, unit) {
  if (unit === "ms") return value < 0.1 ? `${rounded(value * 1000)} µs` : `${rounded(value)} ms`;
  if (unit !== "bytes") return value.toLocaleString("en");
  if (value < 1000) return `${rounded(value)} B`;
  return value < 1e6 ? `${rounded(value / 1000)} kB` : `${rounded(value / 1e6)} MB`;
}

/** The target, what we reached and whether that holds. `holds` is undefined if a figure is missing. */
function judge({ row, unit, cells }, results) {
  if (!row.target) return { target: "", reached: ratio({ cells }, row.baseline ? ["floor"] : PEERS) };
  const [most, base] = row.target;
  const ours = cells.ours?.value;
  if (!base)
    return {
      target: quantity(most, unit),
      reached: "",
      holds: ours === undefined ? undefined : ours <= most,
    };

  const target = `${most} × ${base}`;
  const rivals = (base === "best peer" ? PEERS : [base]).map((name) => cells[name]?.value).filter(Boolean);
  if (!ours || rivals.length === 0) return { target, reached: "" };
  const share = ours / Math.min(...rivals);
  const growth = ours / results.find((other) => other.row.id === row.tenTimes)?.cells.ours?.value;
  const reached = `${share.toFixed(2)} ×${growth ? `; grew ${growth.toFixed(1)} ×` : ""}`;
  return { target, reached, holds: share <= most && !(growth > MOST_GROWTH) };
}

const figures = (result) =>
  Object.keys(CLIENTS).map((name) => {
    const { value, note, error } = result.cells[name] ?? {};
    if (value === undefined) return error ? "fails" : "";
    return quantity(value, result.unit) + (note ? `, ${note}` : "");
  });

function columns(result, results) {
  const { target, reached, holds } = judge(result, results);
  return [...figures(result), target, reached, { true: "yes", false: "no" }[holds] ?? ""];
}

const HEADINGS = [...Object.values(CLIENTS), "Ours at most", "Reached", "Holds"];
const WIDTHS = [24, 11, 11, 11, 11, 11, 17, 22, 5];

const aligned = (texts) =>
  texts
    .map((text, index) => text.replace(", unchecked", "*").padEnd(WIDTHS[index]))
    .join("")
    .trimEnd();

export const terminalHeading = () => `${aligned(["Row (* unchecked)", ...HEADINGS])}`;

export function terminalLines(result, results) {
  const failures = Object.entries(result.cells).filter(([, { error }]) => error);
  return [
    aligned([result.row.id, ...columns(result, results)]),
    ...failures.map(([name, { error }]) => `  ${name}: ${error}`),
  ].join("\n");
}

/** Ours over the least of these clients' figures. */
function ratio({ cells }, names) {
  const others = names.map((name) => cells[name]?.value).filter(Boolean);
  if (!cells.ours?.value || others.length === 0) return "";
  const share = cells.ours.value / Math.min(...others);
  return `${share < 0.1 ? share.toPrecision(2) : share.toFixed(2)} ×`;
}

function manualColumns(result) {
  const { title, baseline } = result.row;
  const [floor, ...clients] = figures(result);
  if (!baseline) return [title, floor, ...clients, ratio(result, PEERS), "", ""];
  return [title, "", ...clients, "", floor && `${floor}: ${baseline}`, ratio(result, ["floor"])];
}

/** For the manual: figures and ratios, without our own targets and without columns that are empty. */
export function markdownTable(results) {
  const headings = ["Work", ...Object.values(CLIENTS), "Ours ÷ best peer", "Baseline", "Ours ÷ baseline"];
  const rows = results.map(manualColumns);
  const isFilled = (_, column) => rows.some((texts) => texts[column]);
  const lines = [headings, headings.map(() => "---"), ...rows];
  return lines.map((texts) => `| ${texts.filter(isFilled).join(" | ")} |`).join("\n");
}
