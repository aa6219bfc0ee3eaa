/** Ctrl-]. A "~" after Enter would be taken by the ssh that the command often runs in. */
const escape = 0x1d;

export const escapeHelp = "Press Ctrl-] and then q to leave, b to send a break, or Ctrl-] to send that key.";

type Command = "leave" | "break" | "help";

const commands: Partial<Record<string, Command>> = { q: "leave", ".": "leave", b: "break" };

/** Tells what is typed for the machine from what is meant for the command. */
export class EscapeKeys {
  #isEscaped = false;

  *push(bytes: Buffer): Generator<Buffer | Command> {
    let rest = bytes;
    while (rest.length > 0) {
      if (this.#isEscaped) {
        this.#isEscaped = false;
        const command =
          rest[0] === escape ? rest.subarray(0, 1) : commands[rest.toString("latin1", 0, 1).toLowerCase()];
        yield command ?? "help";
        // An arrow key is several bytes, and the machine must not get the end of one.
        rest = rest.subarray(command ? 1 : rest.length);
      } else {
        const at = rest.indexOf(escape);
        this.#isEscaped = at >= 0;
        const keys = this.#isEscaped ? rest.subarray(0, at) : rest;
        if (keys.length > 0) yield keys;
        rest = rest.subarray(keys.length + 1);
      }
    }
  }
}
