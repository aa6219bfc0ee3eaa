/** An expected way to fail. Its message names cause and remedy, and is shown without a stack. */
export class Failure extends Error {
  /** @param {string} message */
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }

  /**
   * Explains an error of the file system. Anything else is a bug, and is thrown on with its stack.
   * @param {unknown} error
   */
  static from(error, remedy = "Set-up needs to write to the checkout, and about 2 GB of free space.") {
    if (error instanceof Failure) return error;
    if (!(error instanceof Error && "syscall" in error)) throw error;
    return new Failure(`${error.message}\n${remedy}`);
  }
}

/**
 * Progress goes to stderr, because stdout belongs to the command.
 * @param {string} line
 */
export function say(line) {
  process.stderr.write(`ingot: ${line}\n`);
}
