// JSON whose numbers keep every digit that the user typed or is shown.

/** `JSON.rawJSON` and a reviver's `source` are newer than the types that the package is built with. */
const ExactJson = JSON as { rawJSON?(text: string): unknown; isRawJSON?(value: unknown): boolean };

const isBeyondExact = (value: unknown) =>
  typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;

const significantDigits = (text: string) => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

/** A number, or a `JSON.rawJSON` value if a number would lose digits. Throws where neither will do. */
export function exactNumber(text: string): unknown {
  const number = Number(text);
  if (!isBeyondExact(number) && significantDigits(text) === significantDigits(`${number}`)) return number;
  if (!ExactJson.rawJSON) throw new Error("This browser cannot send a number of so many digits exactly.");
  // A number input allows "007" and ".5", and JSON does not.
  return ExactJson.rawJSON(text.replace(/^(-?)0*(?=\d)/, "$1").replace(/^(-?)\./, "$10."));
}

export const isRawNumber = (value: unknown): boolean => ExactJson.isRawJSON?.(value) ?? false;

export const parseExactly = (text: string): unknown =>
  JSON.parse(text, (_, value, context?: { source?: string }) =>
    typeof value === "number" ? exactNumber(context?.source ?? `${value}`) : value,
  );

/** As `JSON.stringify`, with a BigInt as its digits. */
export const toJson = (value: unknown, indent?: number): string =>
  JSON.stringify(
    value,
    (_, part) => (typeof part === "bigint" ? (ExactJson.rawJSON?.(`${part}`) ?? `${part}`) : part),
    indent,
  );

/** The same value with plain numbers, for what cannot take exact ones. */
export const withPlainNumbers = <Value>(value: Value): Value => JSON.parse(toJson(value));

/** Whether `JSON.parse` may have changed a number in a server's value. */
export const mayBeRounded = (value: unknown): boolean =>
  typeof value === "object" && value !== null
    ? Object.values(value).some(mayBeRounded)
    : isBeyondExact(value);

/** A server's value to be read, in which no such number passes for the one that the server wrote. */
export const withRoundingMarked = (value: object): unknown =>
  JSON.parse(toJson(value), (_, part) => (isBeyondExact(part) ? `about ${part.toPrecision(15)}` : part));
