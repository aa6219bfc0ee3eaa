import { messageOf } from "@ingot/kube";
import type { Flag, Flags, FlagValues } from "./flags.ts";

/** A mistake on the command line or in the environment. */
export class UsageError extends Error {}

type Environment = Record<string, string | undefined>;

function optionName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function variableNames(key: string, { env = [] }: Flag<unknown>): string[] {
  return [`INGOT_${optionName(key).slice(2).replaceAll("-", "_").toUpperCase()}`, ...env];
}

/** Hides what may be a URL's password or query. The value can be malformed, so it is not parsed. */
function shown(text: string): string {
  return JSON.stringify(
    text
      .replace(/^(\w+:\/\/)?.*@/s, "$1***@")
      .replace(/\?.+/s, "?***")
      .slice(0, 200),
  );
}

function readArguments(flags: Flags, args: readonly string[]): Map<string, string> {
  const byOption = new Map(Object.entries(flags).map(([key, flag]) => [optionName(key), flag]));
  const given = new Map<string, string>();
  const rest = [...args];
  let previous: string | undefined;

  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (!arg.startsWith("-")) {
      // It may be half of an unquoted secret, so it is not shown.
      const where = previous ? `after ${previous}` : "before the first flag";
      throw new UsageError(`Unexpected argument ${where}. Write each flag as --name=value.`);
    }
    const [, option = "", inline] = /^([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    const flag = byOption.get(option);
    if (!flag) throw new UsageError(`Unknown flag ${shown(option)}. Run with --help for the list.`);

    const value = inline ?? (flag.placeholder ? rest.shift() : "true");
    if (value === undefined || (inline === undefined && value.startsWith("--"))) {
      throw new UsageError(`${option} needs a value. Write ${option}=${flag.placeholder ?? ""}.`);
    }
    given.set(option, value);
    previous = option;
  }
  return given;
}

function valueOf(key: string, flag: Flag<unknown>, argument: string | undefined, env: Environment): unknown {
  const option = optionName(key);
  const variables = variableNames(key, flag);
  // Templates leave variables empty where they mean to leave them out.
  const variable = argument === undefined ? variables.find((name) => env[name]) : undefined;
  const text = argument ?? (variable ? env[variable] : flag.default?.toString());

  if (!text && flag.required) throw new UsageError(`${option} is required. Pass it, or set ${variables.join(" or ")}.`);
  if (text === undefined || (text === "" && flag.default === undefined)) return undefined;
  try {
    return flag.parse(text);
  } catch (error) {
    const value = flag.secret ? "(hidden)" : shown(text);
    const hides = value !== JSON.stringify(text);
    const why = (hides && text ? messageOf(error).replaceAll(text, "***") : messageOf(error)).replace(/\.$/, "");
    throw new UsageError(`Invalid value ${value} for ${option}${variable ? ` (from ${variable})` : ""}: ${why}.`);
  }
}

/** An argument outranks a variable, which outranks the default. Throws a UsageError. */
export function parseFlags<F extends Flags>(flags: F, args: readonly string[], env: Environment): FlagValues<F> {
  const given = readArguments(flags, args);
  const values = Object.entries(flags).map(([key, flag]) => [key, valueOf(key, flag, given.get(optionName(key)), env)]);
  return Object.fromEntries(values) as FlagValues<F>;
}

/** Depends on nothing but the declarations: the reference pages are made from it. */
export function helpText(command: string, description: string, flags: Flags): string {
  const entries = Object.entries(flags).flatMap(([key, flag]) => {
    const fallback = flag.default === undefined || flag.default === "" ? "" : `Default: ${flag.default}. `;
    return [
      `  ${optionName(key)}${flag.placeholder ? ` ${flag.placeholder}` : ""}`,
      `      ${flag.description}`,
      `      ${flag.required ? "Required. " : fallback}Environment: ${variableNames(key, flag).join(", ")}.`,
    ];
  });
  const builtIn = ["  --help", "      Print this text.", "  --version", "      Print the version."];
  return [`Usage: ${command} [flags]`, "", description, "", "Flags:", ...entries, ...builtIn, ""].join("\n");
}
