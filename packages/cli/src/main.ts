import { version } from "@ingot/service";
import { Command, Option } from "commander";
import { addAdoptCommand } from "./adopt/options.ts";
import { addSetting, duration, machineCount, maxMachines, notEmpty } from "./arguments.ts";
import { commandName } from "./command-name.ts";
import { addCompletionCommand } from "./completion/options.ts";
import type { DemoOptions } from "./demo/command.ts";
import { addDoctorCommand } from "./doctor/options.ts";
import { explainFailure } from "./failure.ts";
import { addFleetCommands } from "./fleet/options.ts";
import { addInventoryCommands } from "./inventory/options.ts";
import { addKubeconfigCommand } from "./kubeconfig/options.ts";
import { inCommanderStyle } from "./kubectl-style.ts";
import { addMigrateCommands } from "./migrate/options.ts";
import { addPolicyCommand } from "./policy/options.ts";
import { addReplaceCommand } from "./replace/options.ts";
import { addSerialCommand } from "./serial/options.ts";
import { printableLines } from "./terminal.ts";
import { addTimelineCommand } from "./timeline/options.ts";

const program = new Command(commandName)
  .description("Bare-metal provisioning for Kubernetes.")
  .version(version)
  .showHelpAfterError("Add --help to see the options.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));

// Each command is loaded only when it runs: the demo brings the whole simulator with it.
program
  .command("demo")
  .description("Run the real services on loopback, and take simulated machines from first boot to provisioned.")
  .option("--machines <N>", `how many to simulate, up to ${maxMachines}; 0 starts only the stack`, machineCount, 12)
  .option("--dir <DIR>", "keep state in DIR across runs (default: demo in the cache, emptied each run)", notEmpty)
  .option("--exit", "also release every machine, and exit: with 0 once all are Available again")
  .addOption(
    new Option("--manual", "only boot the machines, and leave accepting and claiming to you").conflicts("exit"),
  )
  .option("--set <SERVICE.FLAG=VALUE>", "give a service a flag; repeat it for more", addSetting)
  .addOption(
    new Option("--timeout <DURATION>", "call machines stuck after this long with no progress")
      .argParser(duration)
      .default(duration("2m"), "2m"),
  )
  .action(async (options: DemoOptions) => {
    const { runDemo } = await import("./demo/command.ts");
    process.exit(await runDemo(options));
  });

addFleetCommands(program);
addTimelineCommand(program);
addSerialCommand(program);
addDoctorCommand(program);
addInventoryCommands(program);
addAdoptCommand(program);
addReplaceCommand(program);
addKubeconfigCommand(program);
addPolicyCommand(program);
addMigrateCommands(program);
addCompletionCommand(program);

// A reader that has seen enough, such as `head`, is no error, and nor is a terminal that has closed. A full disk is.
process.stderr.on("error", () => undefined);
process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
  if (code === "EPIPE" || code === "EIO" || process.exitCode) return;
  console.error(`ingot: Cannot write the output: ${message}`);
  process.exitCode = 1;
});

try {
  const args = process.argv.slice(2);
  if (args[0] === "__complete") {
    const { complete } = await import("./completion/complete.ts");
    console.log((await complete(program, args.slice(1))).join("\n"));
  } else await program.parseAsync(inCommanderStyle(program, args), { from: "user" });
} catch (error) {
  console.error(`ingot: ${printableLines(explainFailure(error))}`);
  process.exit(1);
}
