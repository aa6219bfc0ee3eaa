import { bareHost, formatHostPort, splitHostPort } from "@ingot/endpoint";
import { parseMac, parseUuid } from "@ingot/lifecycle";
import { isIPv6 } from "node:net";
import { InvalidArgumentError, Option, type Command } from "commander";
import { clusterOptions, objectName, serverName } from "../arguments.ts";
import type { AdoptOptions } from "./command.ts";

const maxMacs = 64;

function namespacedName(text: string): { namespace: string; name: string } {
  const [first = "", second, ...rest] = text.split("/");
  if (rest.length > 0) throw new InvalidArgumentError("Write it as NAMESPACE/NAME.");
  return second === undefined
    ? { namespace: "default", name: objectName(first) }
    : { namespace: objectName(first), name: objectName(second) };
}

function uuid(text: string): string {
  const parsed = parseUuid(text);
  if (parsed) return parsed;
  throw new InvalidArgumentError("Give the machine's SMBIOS UUID, as in /sys/class/dmi/id/product_uuid.");
}

function addMac(text: string, macs: string[] = []): string[] {
  const mac = parseMac(text);
  if (!mac) throw new InvalidArgumentError("Give a MAC address, such as 52:54:00:12:34:56.");
  if (macs.length === maxMacs) throw new InvalidArgumentError(`Give at most ${maxMacs}.`);
  return [...new Set([...macs, mac])];
}

function hostAndPort(text: string): { host: string; port?: number } {
  const both = splitHostPort(text);
  if (both?.host && both.host.length <= 253 && both.port > 0) return both;
  if (isIPv6(bareHost(text)) || /^[\w.-]{1,253}$/.test(text)) return { host: bareHost(text) };
  throw new InvalidArgumentError("Write it as HOST or HOST:PORT, with an IPv6 address in brackets.");
}

function endpoint(text: string): string {
  const { host, port = 80 } = hostAndPort(text);
  return formatHostPort({ host, port });
}

function mistakeIn(name: string | undefined, options: AdoptOptions): string | undefined {
  if (!name === !options.uuid) return "give either a Server's name or --uuid";
  if (!options.uuid !== !options.mac) return "--uuid and --mac go together";
  if (!options.bmc !== !options.bmcSecret) return "--bmc and --bmc-secret go together";
  return undefined;
}

export function addAdoptCommand(program: Command): void {
  const command: Command = program
    .command("adopt")
    .description("Give a running machine to a claim or a MetalMachine, without wiping or restarting it.")
    .argument("[SERVER]", "the Server's name, if it has one", serverName)
    .option("--claim <[NAMESPACE/]NAME>", "the ServerClaim, which is created if it is missing", namespacedName)
    .addOption(
      new Option("--metal-machine <[NAMESPACE/]NAME>", "the MetalMachine, which must exist")
        .argParser(namespacedName)
        .conflicts(["claim", "configSecret"]),
    )
    .option(
      "--config-secret <NAME>",
      "a new claim's config Secret, which need not exist (default: its name)",
      objectName,
    )
    .option("--uuid <UUID>", "the machine's UUID, to find or create its Server", uuid)
    .option("--mac <MAC>", `one of its MACs; repeat it for each, up to ${maxMacs}`, addMac)
    .option("--bmc <HOST[:PORT]>", "its IPMI BMC", hostAndPort)
    .option("--bmc-secret <[NAMESPACE/]NAME>", "the Secret with that BMC's user and pass", namespacedName)
    .addOption(new Option("--management-api <HOST:PORT>", "its HTTP power API").argParser(endpoint).conflicts("bmc"))
    .option("--tokenless", "let its UUID alone fetch its config and re-key SideroLink, until it is released");
  clusterOptions(command).action(async (name: string | undefined, options: AdoptOptions) => {
    const owner = options.claim ?? options.metalMachine;
    if (!owner) command.error("error: name the owner with --claim or --metal-machine");
    const mistake = mistakeIn(name, options);
    if (mistake) command.error(`error: ${mistake}`);
    const { adopt } = await import("./command.ts");
    await adopt(name, owner, options);
  });
}
