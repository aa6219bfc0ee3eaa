const spellings = (words: string[], value: unknown): [string, unknown][] =>
  words.flatMap((word) =>
    [word, word.charAt(0).toUpperCase() + word.slice(1), word.toUpperCase()].map((each): [string, unknown] => [
      each,
      value,
    ]),
  );

const words = new Map([
  ...spellings(["", "~", "null"], null),
  ...spellings(["true"], true),
  ...spellings(["false"], false),
]);
const oldBooleans = new Map([...spellings(["y", "yes", "on"], true), ...spellings(["n", "no", "off"], false)]);

function numberOf(text: string): number | undefined {
  if (/^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(text)) return NaN;
  if (!/^([-+\d]|\.\d)/.test(text)) return undefined;
  const digits = text.replaceAll("_", "");
  const unsigned = digits.replace(/^[-+]/, "");
  let size = Infinity;
  if (/^0[0-7]+$/.test(unsigned)) size = parseInt(unsigned, 8);
  else if (/^0(x[\da-f]+|o[0-7]+|b[01]+)$/i.test(unsigned)) size = Number(unsigned) < 2 ** 64 ? Number(unsigned) : size;
  else if (/^(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(unsigned)) size = Number(unsigned);
  // What is too large for a number stays text.
  if (size === Infinity) return undefined;
  return digits.startsWith("-") ? 0 - size : size;
}

/**
 * An unquoted scalar as kubectl reads it: YAML 1.1 without dates and base 60. NaN stands for the numbers that JSON
 * lacks. `yes`, `off` and the like are booleans only with `withOldBooleans`.
 */
export function plainScalar(text: string, withOldBooleans: boolean): unknown {
  if (words.has(text)) return words.get(text);
  return (withOldBooleans ? oldBooleans.get(text) : undefined) ?? numberOf(text) ?? text;
}
