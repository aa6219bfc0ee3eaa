import { createInterface } from "node:readline/promises";

/** One line from the terminal. Empty after Ctrl-D or Ctrl-C. */
export async function ask(question: string, output: NodeJS.WritableStream): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output });
  const closed = new Promise<undefined>((resolve) => terminal.once("close", () => resolve(undefined)));
  try {
    const answer = await Promise.race([terminal.question(question).catch(() => undefined), closed]);
    if (answer === undefined) output.write("\n");
    return answer?.trim() ?? "";
  } finally {
    terminal.close();
  }
}
