import { createInterface } from "node:readline/promises";

/** One line from the terminal. Empty after Ctrl-D or Ctrl-C. */
export async function ask(question: string, output: NodeJS.WritableStream): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  try {
    return (await Promise.race([terminal.question(question).catch(() => ""), closed])).trim();
  } finally {
    terminal.close();
  }
}
