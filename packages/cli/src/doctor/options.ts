import { Argument, type Command, Option } from "commander";
import { duration, kubectlOptions, natsOptions, outputOption } from "../arguments.ts";
import type { DoctorOptions } from "./command.ts";
import { type CheckName, checkNames } from "./names.ts";

export function addDoctorCommand(program: Command): void {
  const timeout = new Option("--timeout <DURATION>", "how long to wait for each answer").argParser(duration);
  const command = program
    .command("doctor")
    .description("Check an installation, and say what to do about each fault. It changes nothing.")
    .addArgument(new Argument("[CHECK...]", "only these").choices(checkNames))
    .addOption(timeout.default(duration("10s"), "10s"))
    .addOption(outputOption("table", "json", "yaml"));
  natsOptions(kubectlOptions(command, "where to look for Ingot, besides ingot-system")).action(
    async (names: CheckName[], options: DoctorOptions) => {
      const { runDoctor } = await import("./command.ts");
      await runDoctor(names, options);
    },
  );
}
