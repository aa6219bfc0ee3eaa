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
  return Object.entries(powerWords).find((entry) => entry.includes(word?.toLowerCase() ?? ""))?.[1];
}

/** The action comes last, or else first, and a server alone asks for its status. A string says what is wrong. */
export function splitPowerWords(
  words: readonly string[],
  hasSelector: boolean,
): { servers: string[]; action: PowerAction } | string {
  const actions = words.filter(actionFor);
  if (actions.length > 1) {
    return `give one action, not ${actions.join(" and ")}. For a Server of such a name, write server/NAME`;
  }
  const [first, last] = [actionFor(words[0]), actionFor(words.at(-1))];
  if (last) return { servers: words.slice(0, -1), action: last };
  if (first) return { servers: words.slice(1), action: first };
  if (words.length === 1 && !hasSelector) return { servers: [...words], action: "status" };
  return `end with one of the actions ${Object.keys(powerWords).join(", ")}`;
}
