type Write = (fields: object, message: string) => void;

/** The part of a pino logger that this package uses. */
export interface Log {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}

const discard: Write = () => undefined;

export const silentLog: Log = { debug: discard, info: discard, warn: discard, error: discard };

export function messageOf(error: unknown): string {
  return Error.isError(error) ? error.message : String(error);
}

export function truncate(text: string, length: number): string {
  // Cutting can split a surrogate pair, which the API server would store as a different character.
  return (text.length > length ? `${text.slice(0, length - 1)}…` : text).toWellFormed();
}
