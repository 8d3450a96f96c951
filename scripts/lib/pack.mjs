// Rewrites a wasm module as the streams that pkg-template/wasm/phrases.js expands.
import { END_OF_BODY, expand, HEAD, PHRASES, SERIES, TAIL } from "../../pkg-template/wasm/phrases.js";
import { cutModule } from "./instructions.mjs";

/** An instruction of these kinds that occurs so often keeps its number in its phrase. Found by trial. */
const COMMON = { function: 14, address: 12, constant: 50 };
const JOINS = 130;

/** Gives the streams end to end, and their bounds. `joins` is how many longer phrases to look for. */
export function pack(module, { joins = JOINS } = {}) {
  const { head, functions, tail } = cutModule(module);
  const { phrases, series: instructions, numbers } = toPhrases(functions);
  let series = instructions;
  for (let round = 0; round < joins; round++) series = joinBestPair(series, phrases);

  // The commonest phrases get the numbers that fit one byte.
  const uses = tally(series);
  const ranked = [...phrases.keys()].sort((left, right) => (uses.get(right) ?? 0) - (uses.get(left) ?? 0));
  const ranks = new Map(ranked.map((phrase, rank) => [phrase, rank]));
  const entry = ({ items, pair }) =>
    pair ? [0, ...pair.map((part) => ranks.get(part))] : [items.length, ...items];
  const streams = [];
  streams[HEAD] = head;
  streams[TAIL] = tail;
  streams[PHRASES] = ranked.flatMap((phrase) => entry(phrases[phrase])).flatMap(asCount);
  streams[SERIES] = series.flatMap((phrase) => asCount(ranks.get(phrase)));
  streams.push(...numbers);

  const bytes = Buffer.concat(streams.map((stream) => Uint8Array.from(stream)));
  const bounds = [0];
  for (const stream of streams) bounds.push(bounds.at(-1) + stream.length);
  if (Buffer.compare(expand(bytes, bounds, module.length), module) !== 0) {
    throw new Error("The packed module does not expand to the original.");
  }
  return { bytes, bounds };
}

/** A count is the sum of its bytes, of which all but the last are 255. */
const asCount = (count) => (count < 255 ? [count] : [255, ...asCount(count - 255)]);

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** One phrase for each piece, and the numbers that fill their holes, in two streams for each kind. */
function toPhrases(functions) {
  const spell = ({ kind, number }) => `${kind} ${number.join()}`;
  const uses = tally(
    functions
      .flat()
      .filter(({ kind }) => kind in COMMON)
      .map(spell),
  );
  const streams = new Map();
  function itemsOf(piece) {
    const { fixed, kind, number = [] } = piece;
    if (!kind || (kind in COMMON && uses.get(spell(piece)) >= COMMON[kind])) return [...fixed, ...number];
    if (!streams.has(kind)) streams.set(kind, { index: SERIES + 1 + 2 * streams.size, first: [], later: [] });
    const { index, first, later } = streams.get(kind);
    first.push(number[0]);
    later.push(...number.slice(1));
    return [...fixed, END_OF_BODY + index];
  }

  const phrases = [];
  const known = new Map();
  const phraseOf = (items) => {
    const key = items.join();
    if (!known.has(key)) known.set(key, phrases.push({ items }) - 1);
    return known.get(key);
  };
  const series = functions.flatMap((pieces) => [...pieces.map(itemsOf), [END_OF_BODY]].map(phraseOf));
  return { phrases, series, numbers: [...streams.values()].flatMap(({ first, later }) => [first, later]) };
}

/** Makes one phrase of the two neighbours that most often come together beyond chance. Returns the new series. */
function joinBestPair(series, phrases) {
  const { length: count } = phrases;
  const uses = tally(series);
  let best = { gain: 0 };
  for (const [pair, times] of tally(series.slice(1).map((second, index) => series[index] * count + second))) {
    const [first, second] = [Math.floor(pair / count), pair % count];
    const gain = times * Math.log2((times * series.length) / (uses.get(first) * uses.get(second)));
    if (gain > best.gain) best = { gain, first, second };
  }
  if (best.gain === 0) return series;

  phrases.push({ pair: [best.first, best.second] });
  const joined = [];
  for (let index = 0; index < series.length; index++) {
    const isPair = series[index] === best.first && series[index + 1] === best.second;
    joined.push(isPair ? count : series[index]);
    if (isPair) index++;
  }
  return joined;
}
