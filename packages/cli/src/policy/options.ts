import { type Command, Option } from "commander";
import { namespaceName, notEmpty } from "../arguments.ts";
import type { CheckOptions } from "./command.ts";

const addFile = (text: string, files: string[] = []): string[] => [...files, notEmpty(text)];

export function addPolicyCommand(program: Command): void {
  program
    .command("policy")
    .description("Work with the policies that add-ons must pass.")
    .command("check")
    .description(
      "Check manifests against policies, with no cluster. " +
        "Exits with 0 for a pass, 1 for violations, and 2 for a broken policy or unreadable input.",
    )
    .argument("<MANIFEST...>", "YAML or JSON files, folders of them, or - for standard input", addFile)
    .requiredOption("--policy <FILE>", "a .lua, .cel or OpenAPI (.yaml, .yml, .json) file; repeat it for more", addFile)
    .option("-n, --namespace <NAME>", "the namespace for objects that lack one (default: leave them)", namespaceName)
    .addOption(new Option("-o, --output <FORMAT>", "what to print").choices(["text", "json"]).default("text"))
    .action(async (manifests: string[], options: CheckOptions) => {
      const { checkPolicies } = await import("./command.ts");
      process.exitCode = await checkPolicies(manifests, options);
    });
}
