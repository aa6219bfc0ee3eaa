import { eventually } from "@ingot/local-cluster";

/** A service's series, by name and labels as Prometheus sees them. */
export async function seriesOf({ health }: { health: string }): Promise<Map<string, number>> {
  // A kept connection may be closed just as it is used again.
  const text = await eventually(async () =>
    (await fetch(`http://${health}/metrics`, { signal: AbortSignal.timeout(60_000) })).text(),
  );
  return new Map(text.matchAll(/^([^#\s].*) (\S+)$/gm).map(([, series = "", value]) => [series, Number(value)]));
}

/** The sum of the series of one metric that have all of these labels, each written as `name="value"`. */
export async function metricOf(service: { health: string }, name: string, ...labels: string[]): Promise<number> {
  const matches = (series: string): boolean =>
    series.split("{")[0] === name && labels.every((label) => series.includes(label));
  return (await seriesOf(service)).entries().reduce((sum, [series, value]) => sum + (matches(series) ? value : 0), 0);
}
