import type { Command } from "commander";

const globalFlags = ["--kubeconfig", "--context", "--namespace", "--dir", "-n"];

/** How many words the global flag at the start of `words` takes up: 0 if there is none. */
function lengthOfFlag([word = "", ...rest]: readonly string[]): number {
  if (globalFlags.includes(word)) return rest.length > 0 ? 2 : 0;
  return globalFlags.some((flag) => word.startsWith(flag === "-n" ? flag : `${flag}=`)) ? 1 : 0;
}

function respelt(word: string): string | string[] {
  if (/^--dry-run=(?:client|server|true)$/.test(word)) return "--dry-run";
  if (word === "--wait=false") return "--no-wait";
  return /^-[nol]=/.test(word) ? [word.slice(0, 2), word.slice(3)] : word;
}

/** Rewrites habits of kubectl's users: global flags before the command, `get servers`, `version` and `-o=json`. */
export function inCommanderStyle(program: Command, args: readonly string[]): string[] {
  const [path, flags]: [string[], string[]] = [[], []];
  const rest = [...args];
  for (let command: Command | undefined = program; command.commands.length > 0;) {
    for (let length; (length = lengthOfFlag(rest)) > 0;) flags.push(...rest.splice(0, length));
    if (command === program && rest[0] === "get" && /^servers?$/.test(rest[1] ?? "")) rest.shift();
    if (command === program && rest[0] === "version") return ["--version"];
    command = command.commands.find((each) => [each.name(), ...each.aliases()].includes(rest[0] ?? ""));
    // With no command to take them, the flags would only hide the help, or the error about the command.
    if (!command) return rest[0] === "--" ? [...args] : [...path, ...rest];
    path.push(...rest.splice(0, 1));
  }
  const words = [...path, ...flags, ...rest];
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return words.flatMap((word, index) => (index < end ? respelt(word) : word));
}
