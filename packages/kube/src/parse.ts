/** Hides the parser's error, which quotes its input. */
export function parseObject(json: string): object | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

const managedFields = '"managedFields":';

/** An event of a watch. Its object's managedFields would be dropped, and take a third of the time, so are not read. */
export function parseEvent(line: string): object | undefined {
  const start = line.indexOf(`${managedFields}[{`);
  // They hold no other list. A cut inside one of their strings leaves an odd number of quotes, which does not parse.
  const end = start < 0 ? -1 : line.indexOf("}]", start);
  if (end < 0) return parseObject(line);
  const event: { object?: { metadata?: { managedFields?: unknown } } } | undefined = parseObject(
    `${line.slice(0, start)}${managedFields}0${line.slice(end + 2)}`,
  );
  // The object may have had none, and quote another object that has.
  return event?.object?.metadata?.managedFields === 0 ? event : parseObject(line);
}
