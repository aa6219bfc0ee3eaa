/** Text that cannot be read. The message never quotes it, since it may be a Secret. */
export class ManifestError extends Error {
  override readonly name = "ManifestError";
  readonly line: number;
  /** The key at fault, for a caller that knows the text to be no secret. */
  readonly key: string | undefined;

  constructor(line: number, message: string, key?: string) {
    super(message);
    this.line = line;
    this.key = key;
  }
}
