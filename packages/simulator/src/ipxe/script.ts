import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Settings } from "./settings.ts";
import { UnsupportedScript } from "./unsupported-script.ts";

/** iPXE's error numbers differ by build and by source file. Scripts can rely only on their not being 0. */
export const FAILURE = 1;

/** Gives 0 for success, or else an error number. */
export type Command = (args: string[]) => number | Promise<number>;

interface Shell {
  settings: Settings;
  /** Those that act on the machine. The ones that only steer the script are built in. */
  commands: Record<string, Command>;
  signal: AbortSignal;
}

/** Runs a script until a line fails, it exits or it ends, and gives its status. */
export async function runScript(text: string, { settings, commands, signal }: Shell): Promise<number> {
  const lines = text
    .replace(/\\\r?\n/g, "")
    .split("\n")
    .map(parseLine);
  const flow: { next: number; leave?: "line" | "script" } = { next: 0 };

  const known = new Map<string, Command>(
    Object.entries({
      ...commands,
      ...settingCommands(settings),
      goto([label]) {
        const target = lines.findIndex((line) => line.label !== undefined && line.label === label);
        if (target < 0) return FAILURE;
        Object.assign(flow, { next: target, leave: "line" });
        return 0;
      },
      exit([status = "0"]) {
        flow.leave = "script";
        return Number(status);
      },
    } satisfies Record<string, Command>),
  );

  async function runLine(steps: Step[]): Promise<number> {
    let status = 0;
    for (const { after, words } of steps) {
      if (flow.leave) break;
      if ((after === "&&" && status !== 0) || (after === "||" && status === 0)) continue;
      // Words are split before settings are expanded, so a value with a space stays one argument.
      const [name, ...args] = words.map((word) => settings.expand(word));
      const command = name === undefined ? () => 0 : known.get(name);
      if (!command) throw new UnsupportedScript(`the command "${name ?? ""}" is unknown`);
      status = await command(args);
      if (status !== 0) settings.set("errno", `0x${status.toString(16)}`);
    }
    return status;
  }

  for (let line = lines[0]; line; line = lines[flow.next]) {
    flow.next++;
    const status = await runLine(line.steps);
    if (status !== 0 || flow.leave === "script") return status;
    // A script that loops must not starve the other machines, nor outlive the power.
    if (flow.leave === "line") await yieldToEventLoop(undefined, { signal });
    flow.leave = undefined;
  }
  return 0;
}

interface Step {
  /** The operator before it. */
  after: string;
  words: string[];
}

function parseLine(line: string): { label: string | undefined; steps: Step[] } {
  const words = line.split(/\s+/).filter((word) => word !== "");
  const label = words[0]?.startsWith(":") ? words.shift()?.slice(1) : undefined;
  const steps: Step[] = [{ after: ";", words: [] }];
  for (const word of words) {
    if (word.startsWith("#")) break;
    if (["||", "&&", ";"].includes(word)) steps.push({ after: word, words: [] });
    else steps.at(-1)?.words.push(word);
  }
  return { label, steps };
}

function settingCommands(settings: Settings): Record<string, Command> {
  const assign = (name: string | undefined, value: string): number => {
    if (name === undefined) return FAILURE;
    settings.set(name, value);
    return 0;
  };
  return {
    set: ([name, ...value]) => assign(name, value.join(" ")),
    clear: ([name]) => assign(name, ""),
    inc: ([name, step = "1"]) => assign(name, String(Number(settings.get(name ?? "")) + Number(step))),
    isset: (args) => (args.length === 1 && args[0] !== "" ? 0 : FAILURE),
    iseq: (args) => (args.length === 2 && args[0] === args[1] ? 0 : FAILURE),
  };
}

/** Takes the options off the front of a command's arguments. `takesValue` lists every option that it has. */
export function takeOptions(
  args: string[],
  takesValue: Record<string, boolean>,
): [options: Map<string, string>, rest: string[]] {
  const options = new Map<string, string>();
  const rest = [...args];
  while (rest[0]?.startsWith("-")) {
    const [name = "", inline] = (rest.shift() ?? "").replace(/^--/, "").split("=");
    if (!Object.hasOwn(takesValue, name)) throw new UnsupportedScript(`the option "${name}" is unknown`);
    options.set(name, takesValue[name] ? (inline ?? rest.shift() ?? "") : "");
  }
  return [options, rest];
}
