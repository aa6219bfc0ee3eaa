import { dirname, join } from "node:path";
import { type Server, servers } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { findProgram } from "@ingot/local-cluster";
import { type Stack, type StackOptions, startStack } from "@ingot/stack";
import { command } from "./command.ts";
import { labContext } from "./context.ts";
import type { LabNetwork } from "./network.ts";
import type { Vm } from "./vm.ts";

const CLI = join(import.meta.dirname, "../../../packages/cli/dist/main.js");

export interface LabStack extends Stack {
  /** The Server that lists the machine's MAC. Fails, quoting the end of its console, while there is none. */
  serverOf(vm: Vm): Promise<Server>;
  /** Runs the `ingot` command against this stack. */
  ingot(...args: string[]): Promise<string>;
}

/** The real services, on the standard ports of the lab's network, serving the real agent. */
export async function startLabStack(network: LabNetwork, options: StackOptions = {}): Promise<LabStack> {
  const { dir, agentDir } = labContext();
  const stack = await startStack({
    dir: join(dir, "stack"),
    host: network.host,
    standardPorts: true,
    agentDir,
    ...options,
    // The lab's switch speaks no LLDP.
    set: {
      ...options.set,
      "boot-service": { "extra-agent-kernel-args": "ingot.lldp-wait=1", ...options.set?.["boot-service"] },
    },
  });
  return {
    ...stack,
    serverOf: (vm) => serverOf(stack.kube, vm),
    ingot: (...args) => ingot(stack.kubernetes.kubeconfig, args),
  };
}

export async function serverOf(kube: Client, vm: Vm): Promise<Server> {
  const found = (await kube.list(servers)).find(({ spec }) =>
    spec.hardware?.network?.interfaces?.some(({ mac }) => mac === vm.spec.mac),
  );
  if (found) return found;
  const lastLines = (await vm.console())
    .split("\n")
    .slice(-20)
    .map((line) => JSON.stringify(line));
  throw new Error(`${vm.spec.name} has not registered. Its console ends:\n${lastLines.join("\n")}`);
}

export async function ingot(kubeconfig: string, args: string[]): Promise<string> {
  const PATH = `${dirname(await findProgram("kubectl"))}:${process.env.PATH ?? ""}`;
  return command(process.execPath, [CLI, ...args], { KUBECONFIG: kubeconfig, PATH });
}
