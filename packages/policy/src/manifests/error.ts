/** Text that cannot be read. The message never quotes it, since it may be a Secret. */
export class ManifestError extends Error {
  override readonly name = "ManifestError";
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}
