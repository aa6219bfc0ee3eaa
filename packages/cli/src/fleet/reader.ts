/** Aborts when standard output is closed, as by `head`, so that a command that follows something ends. */
export function untilReaderLeaves(): AbortSignal {
  const left = new AbortController();
  process.stdout.once("error", () => left.abort());
  return left.signal;
}
