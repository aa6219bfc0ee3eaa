import type { Command } from "commander";
import { clusterOptions, objectName } from "../arguments.ts";
import type { KubeconfigOptions } from "./command.ts";

/** Also as `kubectl get -o name` prints it. */
const tenantName = (text: string): string =>
  objectName(text.replace(/^(tcp|tenantcontrolplanes?)(\.ingot\.dev)?\//, ""));

export function addKubeconfigCommand(program: Command): void {
  const command = program
    .command("kubeconfig")
    .description("Print the admin kubeconfig of a hosted control plane.")
    .argument("<NAME>", "the TenantControlPlane's name", tenantName)
    .option("-n, --namespace <NAME>", "its namespace (default: the only one that has the name)", objectName);
  clusterOptions(command).action(async (name: string, options: KubeconfigOptions) => {
    const { printKubeconfig } = await import("./command.ts");
    await printKubeconfig(name, options);
  });
}
