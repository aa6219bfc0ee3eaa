import type { Command } from "commander";
import { clusterOptions, serverName } from "../arguments.ts";
import type { ReplaceOptions } from "./command.ts";

export function addReplaceCommand(program: Command): void {
  const command: Command = program
    .command("replace")
    .description("After a mainboard swap, hand the old Server's allocation to the new one, without wiping it.")
    .argument("<OLD>", "the Server that the disks were in", serverName)
    .argument("<NEW>", "the Server that has them now", serverName)
    .option("--force", "go on although no disk's serial number is on both");
  clusterOptions(command).action(async (old: string, next: string, options: ReplaceOptions) => {
    if (old === next) command.error("error: OLD and NEW must be two Servers");
    const { replace } = await import("./command.ts");
    await replace(old, next, options);
  });
}
