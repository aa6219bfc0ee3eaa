import { parseDuration } from "@ingot/service";
import { serviceNames, type StackOptions } from "@ingot/stack/options";
import { InvalidArgumentError, type Command } from "commander";

export const maxMachines = 20_000;

type Settings = NonNullable<StackOptions["set"]>;

export function machineCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= maxMachines) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 0 to ${maxMachines}.`);
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms) return ms;
  throw new InvalidArgumentError("Give a duration with a unit, such as 90s or 5m.");
}

export function notEmpty(text: string): string {
  if (text) return text;
  throw new InvalidArgumentError("It cannot be empty.");
}

export function objectName(text: string): string {
  if (/^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/.test(text)) return text;
  throw new InvalidArgumentError("A name has lower-case letters, digits, dots and dashes.");
}

/** kubectl's two options that choose a cluster. */
export function clusterOptions(command: Command): Command {
  return command
    .option("--kubeconfig <PATH>", "the cluster (default: KUBECONFIG, ~/.kube/config)", notEmpty)
    .option("--context <NAME>", "the kubeconfig context to use", notEmpty);
}

/** Takes "NAME", and "server/NAME" as `kubectl get -o name` prints it. UUIDs are often copied in upper case. */
export function serverName(text: string): string {
  const name = text.toLowerCase().replace(/^servers?(?:\.metal\.sidero\.dev)?\//, "");
  if (/^[a-z\d][a-z\d.-]{0,252}$/.test(name)) return name;
  throw new InvalidArgumentError("Give a name from: kubectl get servers");
}

/** Adds one SERVICE.FLAG=VALUE. The service itself judges the flag and its value when it starts. */
export function addSetting(text: string, settings: Settings = {}): Settings {
  const [, name, flag, value] = /^([^.=]+)\.(?:--)?([a-z\d][a-z\d-]*)=(.*)$/s.exec(text) ?? [];
  if (flag === undefined || value === undefined) {
    throw new InvalidArgumentError("Write it as SERVICE.FLAG=VALUE, such as agent-api.insecure-wipe=false.");
  }
  const service = serviceNames.find((known) => known === name);
  if (!service) throw new InvalidArgumentError(`The services are ${serviceNames.join(", ")}.`);
  return { ...settings, [service]: { ...settings[service], [flag]: value } };
}
