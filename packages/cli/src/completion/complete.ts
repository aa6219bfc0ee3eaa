import { type Command, Option } from "commander";
import { powerWords } from "../fleet/power-words.ts";
import type { Listed } from "./names.ts";
import { type Position, positionIn } from "./position.ts";

/** The last line of an answer, as kubectl expects it of a plugin. */
const directives = { files: ":0", noFiles: ":4" };

/** By the words that stand for a value in the help. */
const listedFor: Record<string, Listed> = {
  SERVER: "servers",
  OLD: "servers",
  NEW: "servers",
  CLAIM: "serverClaims",
  CLASS: "serverClasses",
  IMAGE: "images",
  ENVIRONMENT: "environments",
  SUBNET: "subnets",
  NAMESPACE: "namespaces",
};

function placeholdersOf({ slot }: Position): string[] {
  if (!(slot instanceof Option)) return slot?.name().split("|") ?? [];
  return slot.name().endsWith("namespace") ? ["NAMESPACE"] : [/<(\w+)>/.exec(slot.flags)?.[1] ?? ""];
}

async function valuesFor(
  placeholder: string,
  { operands, values, partial }: Position,
  isOnly: boolean,
): Promise<string[]> {
  if (placeholder === "ACTION") return operands.length > 0 || values.has("selector") ? Object.keys(powerWords) : [];
  const listed = listedFor[placeholder];
  if (!listed || (listed === "servers" && values.has("selector"))) return [];
  const prefix = listed === "serverClaims" && !isOnly ? "claim/" : "";
  if (!prefix.startsWith(partial) && !partial.startsWith(prefix)) return [];
  const names = await (await import("./names.ts")).namesOf(listed, values);
  return names.map((name) => prefix + name).filter((name) => !operands.includes(name));
}

/** Each is a word, and perhaps a tab and what it means. */
async function candidatesAt(position: Position): Promise<string[]> {
  const { command, slot, partial } = position;
  const help = command.createHelp();
  if (slot?.argChoices) return slot.argChoices;
  if (slot) {
    const placeholders = placeholdersOf(position);
    return (await Promise.all(placeholders.map((each) => valuesFor(each, position, placeholders.length === 1)))).flat();
  }
  if (partial.startsWith("-"))
    return help.visibleOptions(command).map(({ long = "", description }) => `${long}\t${description}`);
  return help.visibleCommands(command).map((each) => `${each.name()}\t${each.description()}`);
}

/** The answer for a shell's script, or for kubectl, about the last of these words. */
export async function complete(program: Command, words: readonly string[]): Promise<string[]> {
  const position = positionIn(program, words);
  if (placeholdersOf(position).some((each) => ["FILE", "PATH", "DIR", "MANIFEST"].includes(each)))
    return [directives.files];
  const matching = (await candidatesAt(position)).filter((each) => each.startsWith(position.partial));
  return [...matching.map((each) => position.lead + each), directives.noFiles];
}
