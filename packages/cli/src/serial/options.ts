import { type Command, Option } from "commander";
import { duration, kubectlOptions, serverWord } from "../arguments.ts";
import type { SerialOptions } from "./command.ts";

export function addSerialCommand(program: Command): void {
  const command = program
    .command("console")
    .description("Connect to a machine's serial console, through its BMC. Ctrl-] and then q leaves.")
    .argument("<SERVER>", "its name, serial number, hostname or MAC", serverWord)
    .option("--take-over", "end the session that has the console, if one does")
    .option("--read-only", "send nothing, and stay until interrupted")
    .addOption(
      new Option("--linger <DURATION>", "when piped input has ended, leave after this long with no output")
        .argParser(duration)
        .default(duration("2s"), "2s")
        .conflicts("readOnly"),
    );
  kubectlOptions(command).action(async (word: string, options: SerialOptions) => {
    const { runSerialConsole } = await import("./command.ts");
    process.exit(await runSerialConsole(word, options));
  });
}
