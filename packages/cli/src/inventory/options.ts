import { Option, type Command } from "commander";
import { kubectlOptions, notEmpty, outputOption, selectorOption } from "../arguments.ts";
import type { ExportOptions } from "./export.ts";
import type { ImportOptions } from "./import.ts";

export function addInventoryCommands(program: Command): void {
  const protocol = new Option("--bmc-interface <NAME>", "the BMC protocol of rows that name none (default: lanplus)");
  const importing = program
    .command("import")
    .description("Make Servers and BMC Secrets from a delivery sheet. If any row is bad, nothing is made.")
    .argument("<FILE>", "a CSV file with a header row, or what export wrote; - reads stdin", notEmpty)
    .option("--dry-run", "have the API server check every row, and change nothing")
    .option("--accept", "accept the new Servers: each is wiped if its disks are blank, and held if not")
    .option("--bmc-user <NAME>", "the BMC user of rows that have only a password", notEmpty)
    .addOption(protocol.choices(["lanplus", "lan", "redfish"]))
    .option("--bmc-insecure", "take any certificate from a Redfish BMC whose row has no fingerprint")
    .addOption(outputOption("table", "json", "yaml"));
  kubectlOptions(importing, "where new BMC Secrets go (default: the context's namespace)").action(
    async (file: string, options: ImportOptions) => {
      const { importSheet } = await import("./import.ts");
      await importSheet(file, options);
    },
  );

  const exporting = program
    .command("export")
    .description("Print the inventory, one row for each Server and with no passwords.")
    .argument("[FILE]", "a new file to write it to; its ending may say the format", notEmpty)
    .addOption(selectorOption())
    .addOption(outputOption("csv", "json", "yaml"));
  kubectlOptions(exporting).action(async (file: string | undefined, options: ExportOptions) => {
    if (exporting.getOptionValueSource("output") === "default" && file) {
      if (/\.json$/i.test(file)) options.output = "json";
      if (/\.ya?ml$/i.test(file)) options.output = "yaml";
    }
    const { exportInventory } = await import("./export.ts");
    await exportInventory(file, options);
  });
}
