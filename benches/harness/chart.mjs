// A bar chart of ours beside the best peer and the floor. Each row has its own scale.
import { CLIENTS, PEERS, quantity } from "./report.mjs";

const COLOURS = { ours: "#0b6bcb", peer: "#d9822b", floor: "#8a929b" };
const [LABEL_WIDTH, BAR_WIDTH, WIDTH] = [350, 380, 920];
const [TOP, ROW_HEIGHT, BAR_HEIGHT] = [44, 52, 13];

function bars({ row, unit, cells }, index) {
  const [peer] = PEERS.filter((name) => cells[name]?.value).sort((a, b) => cells[a].value - cells[b].value);
  const shown = Object.entries({ ours: "ours", peer, floor: "floor" }).filter(
    ([, name]) => cells[name]?.value,
  );
  const longest = Math.max(...shown.map(([, name]) => cells[name].value));
  const top = TOP + index * ROW_HEIGHT;
  const title = `<text x="${LABEL_WIDTH - 12}" y="${top + 24}" text-anchor="end">${row.title.replaceAll("`", "")}</text>`;
  return [
    title,
    ...shown.map(([role, name], place) => {
      const { value, note } = cells[name];
      const width = Math.max(1, Math.round((BAR_WIDTH * value) / longest));
      const y = top + place * (BAR_HEIGHT + 1);
      const label = `${CLIENTS[name]} ${quantity(value, unit)}${note ? `, ${note}` : ""}`;
      return `<rect x="${LABEL_WIDTH}" y="${y}" width="${width}" height="${BAR_HEIGHT}" fill="${COLOURS[role]}"/>
<text x="${LABEL_WIDTH + width + 6}" y="${y + 11}" font-size="11">${label}</text>`;
    }),
  ].join("\n");
}

export function chart(results) {
  const title = "Ours, the best peer and the floor. Shorter is better; each row has its own scale.";
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${TOP + results.length * ROW_HEIGHT}" role="img" font-family="sans-serif" font-size="13" fill="#1c2024">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="${WIDTH / 2}" y="24" text-anchor="middle" font-weight="bold">${title}</text>
${results.map(bars).join("\n")}
</svg>
`;
}
