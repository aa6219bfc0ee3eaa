import { baseKernelArgs, type Environment } from "@ingot/api";
import { initrdName, kernelName } from "./boot-names.ts";
import { withConfigUrl } from "./guest-args.ts";
import {
  afterIpxe,
  fillVariables,
  longestVariables,
  noVariables,
  variablesHelp,
  type MachineVariables,
} from "./kernel-variables.ts";
import { agentNetworkArgs, nicOf, type StaticNetwork, withNetwork } from "./network-args.ts";
import { serviceArgs, withToken, type LinkArgs, type Services } from "./talos-args.ts";

/** Linux keeps 2,047 characters and drops the rest in silence. On UEFI, iPXE puts the kernel's name first. */
const maxCommandLine = 2047 - `${kernelName} `.length;

/** Of the settings that iPXE fills in. */
const longestSetting = "00:00:00:00:00:00";

/** The arguments cannot be passed on as they are. The message quotes none, because they may hold secrets. */
export class KernelArgsError extends Error {
  override readonly name = "KernelArgsError";
}

// iPXE has no quoting, and it expands ${...} again in whatever an expansion yields, so these cannot be escaped.
const syntax: [RegExp, string][] = [
  [/[^\x20-\x7e]/, "has a line break or another character that is not printable ASCII"],
  [/\$\{/, `has a variable other than ${variablesHelp}`],
  [/(^| )(\|\||&&|;)( |$)/, "has ||, && or ; as a word, which would start another iPXE command"],
  [/(^| )#/, "has a word that starts with #, which would start an iPXE comment"],
  [/\\( |$)/, "has a word that ends in a backslash, which could join two lines of the iPXE script"],
];

/** A word that none of those can match: printable, with no space, quote, dollar or backslash. Nearly all are. */
const simpleWord = /^\w[!#%-[\]-~]*$/;

/** Splits arguments into the words that the kernel sees, and refuses any that iPXE would not take as text. */
function plainWords(args: readonly string[]): string[] {
  if (args.every((arg) => simpleWord.test(arg))) return [...args];
  return args.flatMap((arg, index) => {
    // A setting that turns out empty joins what is on either side of it.
    const [, fault] = syntax.find(([pattern]) => pattern.test(afterIpxe(arg, ""))) ?? [];
    if (fault) throw new KernelArgsError(`Kernel argument ${index + 1} ${fault}. Remove that.`);
    // The kernel ends a word at a space, except between double quotes.
    if (arg.split('"').length % 2 === 0) {
      throw new KernelArgsError(`Kernel argument ${index + 1} has an unclosed double quote. Close it.`);
    }
    return arg.match(/(?:[^ "]|"[^"]*")+/g) ?? [];
  });
}

function filledWords(args: readonly string[], variables: MachineVariables): string[] {
  return plainWords(args.map((arg) => fillVariables(arg, variables)));
}

/** Gives the arguments back, or throws if some machine could not be booted with them. */
export function checkedArgs(args: string[]): string[] {
  filledWords(args, noVariables);
  return args;
}

function keyOf(word: string): string {
  const end = word.indexOf("=");
  return end < 0 ? word : word.slice(0, end);
}

function hasKey(word: string, key: string): boolean {
  return (word.length === key.length || word[key.length] === "=") && word.startsWith(key);
}

export interface AgentArgs {
  mac: string;
  /** host:port of this service. */
  endpoint: string;
  /** host:port of agent-api. */
  api: string;
  /** host:port of metadata-service, for a system that the agent installs. */
  metadata: string;
  pins: readonly string[];
  token: string;
  /** A key here replaces every built-in value of that key. */
  extra: readonly string[];
  variables: MachineVariables;
  network?: StaticNetwork;
}

export function agentCommandLine(args: AgentArgs): string {
  const { mac, endpoint, api, metadata, pins, token, extra, variables, network = {} } = args;
  const extraWords = filledWords(extra, variables);
  const replaced = new Set(extraWords.map(keyOf));
  const builtIn = plainWords([
    ...baseKernelArgs,
    "panic=30",
    `sidero.mac=${network.mac ?? mac}`,
    `sidero.endpoint=${endpoint}`,
    `ingot.api=${api}`,
    `ingot.metadata=${metadata}`,
    `ingot.pins=${pins.join(",")}`,
    `ingot.token=${token}`,
    ...agentNetworkArgs(network),
  ]);
  const kept = replaced.size === 0 ? builtIn : builtIn.filter((word) => !replaced.has(keyOf(word)));
  return commandLine([...kept, ...extraWords], [], true);
}

export interface EnvironmentArgs extends Services {
  args: readonly string[];
  hasInitrd: boolean;
  variables: MachineVariables;
  /** Ignored unless it has a `mac`. */
  network?: StaticNetwork;
}

export function environmentCommandLine(environment: EnvironmentArgs): string {
  const { args, hasInitrd, variables, network = {}, config, link, aliases } = environment;
  const services = { config, link, aliases, nic: nicOf(network) };
  const own = filledWords(args, variables).map((word) => withConfigUrl(withToken(word, services), services));
  return commandLine(withNetwork(own, network, plainWords), plainWords(serviceArgs(services)), hasInitrd);
}

/** Stands for a config token, which is about this long, when checking that the arguments leave room for three. */
const tokenSized = "t".repeat(260);

/** Why the Environment's arguments cannot be booted with its config at the address `metadata`, if they cannot. */
export function kernelArgsFault({ spec }: Environment, metadata: string, link?: LinkArgs): string | undefined {
  try {
    const environment = { args: spec.kernel?.args ?? [], hasInitrd: Boolean(spec.initrd?.url) };
    const config = { metadata, token: tokenSized };
    for (const variables of [longestVariables, noVariables]) {
      environmentCommandLine({ ...environment, variables, config, link });
    }
    return undefined;
  } catch (error) {
    if (error instanceof KernelArgsError) return error.message;
    throw error;
  }
}

/** Adds each of `defaults` whose key is absent. */
function commandLine(words: string[], defaults: string[], hasInitrd: boolean): string {
  // What follows -- is for init, so additions go before it.
  const split = words.includes("--") ? words.indexOf("--") : words.length;
  // On UEFI the kernel loads its initrd by this name, and panics if the name is missing or wrong.
  const initrd = hasInitrd ? [`initrd=${initrdName}`] : [];
  const own = words.slice(0, split).filter((word) => !hasKey(word, "initrd") || initrd.includes(word));
  const isAbsent = (key: string): boolean => !own.some((word) => hasKey(word, key));
  const added = [...initrd, ...defaults].filter((word) => isAbsent(keyOf(word)));

  const line = [...own, ...added, ...words.slice(split)].join(" ");
  const { length } = afterIpxe(line, longestSetting);
  if (length > maxCommandLine) {
    throw new KernelArgsError(
      `The kernel command line would have ${length} characters with what Ingot adds, ` +
        `but only ${maxCommandLine} fit. Shorten the kernel arguments.`,
    );
  }
  return line;
}
