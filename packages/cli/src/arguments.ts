import { parseDuration } from "@ingot/service";
import { serviceNames, type StackOptions } from "@ingot/stack/options";
import { InvalidArgumentError, Option, type Command } from "commander";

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

/** As when an unset shell variable leaves `--bmc-user --dry-run`, or a word processor has joined two dashes. */
function notAnOption(text: string): string {
  if (text.startsWith("--")) throw new InvalidArgumentError("That is an option, so the value before it is missing.");
  if (/^[\u2010-\u2015\u2212]/.test(text)) throw new InvalidArgumentError("Write an option with plain dashes: --");
  return text;
}

export function notEmpty(text: string): string {
  if (text) return notAnOption(text);
  throw new InvalidArgumentError("It cannot be empty.");
}

export function objectName(text: string): string {
  if (/^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/.test(text)) return text;
  throw new InvalidArgumentError("A name has lower-case letters, digits, dots and dashes.");
}

export function namespaceName(text: string): string {
  if (/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(text)) return text;
  throw new InvalidArgumentError("A namespace has up to 63 lower-case letters, digits and dashes.");
}

/** kubectl's two options that choose a cluster. */
export function clusterOptions(command: Command): Command {
  return command
    .option("--kubeconfig <PATH>", "the cluster (default: KUBECONFIG, ~/.kube/config)", notEmpty)
    .option("--context <NAME>", "the kubeconfig context to use", notEmpty);
}

/** Those, `-n`, and `--dir` for a demo. `namespaceIs` says in the help what `-n` means to this command. */
export function kubectlOptions(command: Command, namespaceIs = "ignored, since Servers have none"): Command {
  const dir = new Option("--dir <DIR>", "use the demo that runs in DIR").argParser(notEmpty);
  return clusterOptions(command)
    .option("-n, --namespace <NAME>", namespaceIs, namespaceName)
    .addOption(dir.conflicts(["kubeconfig", "context"]));
}

export function natsOptions(command: Command): Command {
  const namespace = new Option("--ingot-namespace <NAME>", "where Ingot is installed (default: it is looked for)");
  return command
    .addOption(new Option("--nats-url <URL>", "NATS (default: from ConfigMap ingot-endpoints)").env("INGOT_NATS_URL"))
    .addOption(namespace.env("INGOT_NAMESPACE").argParser((text) => text && namespaceName(text)));
}

/** The first format is the default. Where that is for people and has no more to show, `wide` means it too. */
export function outputOption(...formats: [string, ...string[]]): Option {
  const [usual] = formats;
  const option = new Option("-o, --output <FORMAT>", "what to print").choices(formats).default(usual);
  const choose = option.parseArg?.bind(option);
  if (formats.includes("wide") || !["table", "text"].includes(usual)) return option;
  return option.argParser((text) => (text === "wide" ? usual : choose?.(text, usual)));
}

/** An empty one would select everything, and is what an unset shell variable gives. */
function selector(text: string, earlier: string | undefined): string {
  if (!/\w/.test(text)) throw new InvalidArgumentError("Give a label selector, such as rack=r7.");
  return earlier ? `${earlier},${text}` : text;
}

export function selectorOption(of = "servers"): Option {
  const meaning = `the ${of} with these labels, such as rack=r7,role!=storage`;
  return new Option("-l, --selector <LABELS>", meaning).argParser(selector);
}

/** For `findServer`: a name, serial number, hostname or MAC, also as `kubectl get -o name` prints a name. */
export function serverWord(text: string): string {
  const word = notAnOption(text.trim()).replace(/^servers?(?:\.metal\.sidero\.dev)?\//i, "");
  if (word && word.length <= 253) return word;
  throw new InvalidArgumentError("Give a Server's name, serial number, hostname or MAC, of up to 253 characters.");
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
