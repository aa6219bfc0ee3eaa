import { eventually } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";

export function consoleSays(machine: Machine, words: string): Promise<void> {
  return eventually(() => {
    if (machine.consoleLog.some((line) => line.includes(words))) return;
    throw new Error(`A real machine's console never said "${words}": ${machine.consoleLog.slice(-5).join("; ")}`);
  });
}
