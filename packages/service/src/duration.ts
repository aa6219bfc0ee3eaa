const unitMs: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
const term = /(\d+(?:\.\d*)?|\.\d+)(ns|[uµμ]s|ms|s|m|h)/gy;

/** Milliseconds in a Go duration such as "1h30m" or "1.5s". Undefined if it is malformed or negative. */
export function parseDuration(text: string): number | undefined {
  if (text === "0") return 0;
  let [ms, length] = [0, 0];
  for (const [match, amount, unit = ""] of text.matchAll(term)) {
    ms += Number(amount) * (unitMs[unit] ?? NaN);
    length += match.length;
  }
  return length > 0 && length === text.length && ms <= Number.MAX_SAFE_INTEGER ? ms : undefined;
}
