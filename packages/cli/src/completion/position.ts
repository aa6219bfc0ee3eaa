import { homedir } from "node:os";
import type { Argument, Command, Option } from "commander";

/** Where on a command line the cursor is. */
export interface Position {
  command: Command;
  /** The command's arguments so far. */
  operands: string[];
  /** The values of its flags so far, by their long names. */
  values: Map<string, string>;
  /** The flag that the word is the value of, else the argument that it would be. */
  slot: Option | Argument | undefined;
  /** The part of the word before the value, such as "--output=". */
  lead: string;
  partial: string;
}

const everyOption = (command: Command): Option[] => [...command.options, ...command.commands.flatMap(everyOption)];

/** A flag before the command is that of any command below. */
function flagIn(word: string, command: Command): { option: Option; lead: string } | undefined {
  for (const option of everyOption(command)) {
    const { long, short, required } = option;
    if (word === long || word === short) return { option, lead: "" };
    const leads = required ? [`${long ?? ""}=`, ...(short ? [`${short}=`, short] : [])] : [];
    const lead = leads.find((each) => word.startsWith(each));
    if (lead) return { option, lead };
  }
  return undefined;
}

/** Shells pass the words as they were typed. */
const unquoted = (word: string): string => word.replace(/^(["'])(.*)\1$/, "$2").replace(/^(~|\$HOME)(?=\/)/, homedir());

/** `words` are those after the program's name. The last is the one to complete, and may be empty. */
export function positionIn(program: Command, words: readonly string[]): Position {
  let command = program;
  let open: Option | undefined;
  const [operands, values] = [[] as string[], new Map<string, string>()];
  for (const word of words.slice(0, -1)) {
    const flag = flagIn(word, command);
    const subcommand = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    if (open) values.set(open.name(), unquoted(word));
    else if (flag?.lead) values.set(flag.option.name(), unquoted(word.slice(flag.lead.length)));
    else if (subcommand) command = subcommand;
    else if (!word.startsWith("-") && word !== "help") operands.push(word);
    open = !open && flag?.option.required && !flag.lead ? flag.option : undefined;
  }

  const word = words.at(-1) ?? "";
  const joined = open ? undefined : flagIn(word, command);
  const lead = joined?.lead ?? "";
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  const slot = open ?? (lead ? joined?.option : word.startsWith("-") ? undefined : argument);
  return { command, operands, values, slot, lead, partial: word.slice(lead.length) };
}
