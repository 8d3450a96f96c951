// JSON whose numbers keep every digit that was written, and in which a rounded number never passes for an exact one.
import { mayBeRounded } from "../../src/js/exact_numbers.js";

/** `JSON.rawJSON` and a reviver's `source` are newer than the types that the package is built with. */
const ExactJson = JSON as { rawJSON?(text: string): unknown };

const significantDigits = (text: string) => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

/** A number, or a `JSON.rawJSON` value if a number would lose digits. Throws where neither will do. */
export function exactNumber(text: string): unknown {
  const number = Number(text);
  const isSafe = Math.abs(number) <= Number.MAX_SAFE_INTEGER;
  if (isSafe && significantDigits(text) === significantDigits(`${number}`)) return number;
  if (!ExactJson.rawJSON) throw new Error("This browser cannot send a number of so many digits exactly.");
  // A number input allows "007" and ".5", and JSON does not.
  return ExactJson.rawJSON(text.replace(/^(-?)0*(?=\d)/, "$1").replace(/^(-?)\./, "$10."));
}

/** As `JSON.parse`, but a number that would lose digits becomes a `JSON.rawJSON` value, which keeps them. */
export const parseExactJson = (text: string): unknown =>
  JSON.parse(text, (_, value, context?: { source: string }) => {
    if (typeof value !== "number") return value;
    const source = context?.source ?? `${value}`;
    return source === value.toExponential() ? value : exactNumber(source);
  });

function stringify(value: unknown, writeRounded: (number: number) => unknown, indent?: number): string {
  function replace(_: string, part: unknown) {
    if (typeof part === "bigint") return ExactJson.rawJSON?.(`${part}`) ?? `${part}`;
    return mayBeRounded(part) ? writeRounded(part as number) : part;
  }
  return JSON.stringify(value, replace, indent);
}

const inWords = (rounded: number) => `about ${Number(rounded.toPrecision(15)).toExponential()} (rounded)`;

/**
 * As `JSON.stringify`, for what {@link parseExactJson} will read back. A BigInt is written as its digits. An integer
 * that may have been rounded gets an exponent, and so comes back as the plain number that it was.
 */
export const stringifyExactJson = (value: unknown, indent?: number): string =>
  stringify(value, (rounded) => ExactJson.rawJSON?.(rounded.toExponential()) ?? inWords(rounded), indent);

/** JSON to be shown. An integer that `JSON.parse` may have rounded reads "about 9.00719925474099e+15 (rounded)". */
export const readableJson = (value: unknown, indent?: number): string => stringify(value, inWords, indent);

/** The same value with plain numbers, for what cannot take exact ones. */
export const withPlainNumbers = <Value>(value: Value): Value => JSON.parse(stringifyExactJson(value));

/** Whether `JSON.parse` may have changed a number in a server's value. */
export const hasRoundedNumber = (value: unknown): boolean =>
  typeof value === "object" && value !== null
    ? Object.values(value).some(hasRoundedNumber)
    : mayBeRounded(value);
