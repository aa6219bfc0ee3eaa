import type { ActionName } from "@ingot/api";

export type PowerAction = ActionName | "status";

export const powerWords: Record<string, PowerAction> = {
  on: "power-on",
  off: "power-off",
  cycle: "reboot",
  shutdown: "shutdown",
  status: "status",
  "locator-on": "locator-on",
  "locator-off": "locator-off",
  inspect: "inspect",
};

/** By its word here, or by its name in the annotation. */
function actionFor(word: string | undefined): PowerAction | undefined {
  return Object.entries(powerWords).find((entry) => entry.includes(word ?? ""))?.[1];
}

/** The action comes last, or else first. */
export function splitPowerWords(words: readonly string[]): { servers: string[]; action: PowerAction } | undefined {
  const [first, last] = [actionFor(words[0]), actionFor(words.at(-1))];
  if (last) return { servers: words.slice(0, -1), action: last };
  return first && { servers: words.slice(1), action: first };
}
