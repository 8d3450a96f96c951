// What a user waits on before the first result. `../README.md` says what a row is.
import { earlierVisit, firstResult } from "../first-result.mjs";
import { checksRows } from "../workloads.mjs";

/** Every client is told the server's era, and a returning one has what it could keep of an earlier visit. */
const roundTrips =
  (era, isReturning) =>
  async ({ client, origin }) => {
    const url = `${origin}/${era}?far`;
    const resume = isReturning ? await earlierVisit(client, client.http(url), era) : undefined;
    const tripsSinceLastAsked = async () => (await fetch(`${origin}/round-trips`)).json();
    await tripsSinceLastAsked();
    const session = await firstResult(client, client.http(url, resume), { era, resume });
    const trips = await tripsSinceLastAsked();
    const note = (await checksRows(session, "rows", 1)) ? undefined : "unchecked";
    return { note, run: () => trips, close: session.close };
  };

const ofEra = (era, without) => [
  {
    id: `trips-${era}`,
    title: `Round trips to connect, list and call, ${era} era`,
    prepare: roundTrips(era, false),
    without,
  },
  {
    id: `trips-return-${era}`,
    title: `Round trips to a returning app's first result, ${era} era`,
    prepare: roundTrips(era, true),
    without,
  },
  {
    id: `requests-${era}`,
    title: `Requests of a first visit, ${era} era`,
    measure: "requests",
    era,
    without,
  },
  {
    id: `preflights-${era}`,
    title: `CORS preflights of a first visit, ${era} era`,
    measure: "requests",
    preflights: true,
    era,
    without,
  },
];

export const rows = [...ofEra(2026, ["floor", "sdk"]), ...ofEra(2025, ["floor"])].map((row) => ({
  section: "trips",
  measure: "count",
  target: [1, "best peer"],
  ...row,
}));
