import { ingotNamespace } from "@ingot/stack/endpoints";
import { Option, type Command } from "commander";
import { clusterOptions, notEmpty, objectName } from "../arguments.ts";
import type { MigrateOptions } from "./confirm.ts";
import type { TakeOverOptions } from "./sidero.ts";

function sharedOptions(command: Command, backup: string): Command {
  return clusterOptions(command)
    .addOption(
      new Option("-n, --namespace <NAME>", "Ingot's namespace")
        .argParser(objectName)
        .env("INGOT_NAMESPACE")
        .default(ingotNamespace),
    )
    .option("--backup <PATH>", backup, notEmpty, "sidero-backup.json")
    .option("--dry-run", "print the plan, and change nothing")
    .option("--yes", "do not ask");
}

export function addMigrateCommands(program: Command): void {
  const migrate = program.command("migrate").description("Take a cluster over from Sidero, or give it back.");

  sharedOptions(migrate.command("sidero"), "where to save Sidero's objects first")
    .description("Say what will become of each of Sidero's servers, and prepare the cluster for Ingot's chart.")
    .option("--release <NAME>", "the Helm release that will own the CRDs", objectName, "ingot")
    .action(async (options: TakeOverOptions) => {
      const { migrateSidero } = await import("./sidero.ts");
      await migrateSidero(options);
    });

  sharedOptions(migrate.command("back"), "the file that the take-over saved")
    .description("Give the cluster back to Sidero, in a state in which it wipes nothing.")
    .action(async (options: MigrateOptions) => {
      const { migrateBack } = await import("./back.ts");
      await migrateBack(options);
    });
}
