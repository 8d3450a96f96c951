// JSON as users write and read it, whose numbers keep every digit.
import {
  digitsOf,
  ExactNumber,
  hasLeaf,
  isBeyondSafe,
  mayBeRounded,
  stringifyWith,
  withDigits,
} from "../../src/js/exact_numbers.js";

const significantDigits = (text: string) => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

const losesDigits = (text: string) =>
  isBeyondSafe(Number(text)) || significantDigits(text) !== significantDigits(`${Number(text)}`);

/** A plain number, or an exact one if that would lose digits. */
export function exactNumber(text: string): unknown {
  // A number input allows "007" and ".5", and JSON does not.
  const json = text.replace(/^(-?)0*(?=\d)/, "$1").replace(/^(-?)\./, "$10.");
  return losesDigits(json) ? new ExactNumber(json) : Number(json);
}

/** As `JSON.parse`, but a number that would lose digits becomes a `Number` object that keeps them. */
export const parseExactJson = (text: string): unknown =>
  withDigits(
    JSON.parse(text),
    text,
    (digits) => digits !== Number(digits).toExponential() && losesDigits(digits),
  );

const spell = (part: unknown) => (typeof part === "bigint" ? `${part}` : digitsOf(part));

/** As `JSON.stringify`, with every digit of a BigInt or an exact number, in any browser. */
export const readableJson = (value: unknown, indent?: number): string => stringifyWith(value, spell, indent);

/**
 * As {@link readableJson}, for what {@link parseExactJson} will read back. A plain number beyond 2^53 gets an
 * exponent, and so comes back as the plain number that it was.
 */
export const stringifyExactJson = (value: unknown, indent?: number): string =>
  stringifyWith(
    value,
    (part) => (mayBeRounded(part) && Number.isFinite(part) ? Number(part).toExponential() : spell(part)),
    indent,
  );

/** The same value with plain numbers, for what cannot take exact ones. */
export const withPlainNumbers = <Value>(value: Value): Value => JSON.parse(readableJson(value));

/** Whether a parser other than the client's may have changed a number in a server's value. */
export const hasRoundedNumber = (value: unknown): boolean => hasLeaf(value, mayBeRounded);
