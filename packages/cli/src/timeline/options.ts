import type { Command } from "commander";
import { kubectlOptions, natsOptions, outputOption, serverWord } from "../arguments.ts";
import type { TimelineOptions } from "./command.ts";

export function addTimelineCommand(program: Command): void {
  const command = program
    .command("timeline")
    .description("Print what a machine has done, step by step, with times and durations.")
    .argument("<SERVER>", "its name, serial number, hostname or MAC", serverWord)
    .option("--logs", "also print the last lines that the machine logged through SideroLink")
    .addOption(outputOption("table", "json", "yaml"));
  natsOptions(kubectlOptions(command, "the same as --ingot-namespace")).action(
    async (word: string, options: TimelineOptions) => {
      const { printTimeline } = await import("./command.ts");
      await printTimeline(word, options);
    },
  );
}
