import { type Command, InvalidArgumentError, Option } from "commander";
import { duration, kubectlOptions, natsOptions, notEmpty, objectName, outputOption } from "../arguments.ts";
import { selectorOption, serverWord } from "../arguments.ts";
import type { ChangeOptions } from "./change.ts";
import type { ClaimOptions } from "./claim.ts";
import type { LogsOptions } from "./logs.ts";
import { powerWords, splitPowerWords } from "./power-words.ts";
import type { PowerOptions } from "./power.ts";
import type { ReleaseOptions } from "./release.ts";
import type { ServersOptions } from "./servers.ts";
import type { WhyOptions } from "./why.ts";

const serversAre = "names, serial numbers, hostnames, addresses or MACs";
const claimsNamespace = "the claim's namespace (default: the context's)";

const each =
  (parse: (text: string) => string) =>
  (text: string, earlier: string[] = []): string[] => [...earlier, parse(text)];

/** Also as `kubectl get -o name` prints it. */
const claimName = (text: string): string => objectName(text.replace(/^(server)?claims?(\.ingot\.dev)?\//, ""));

/** Also NAMESPACE/NAME, as a Server's owner is printed. */
function claimKey(text: string): string {
  if (/^servers?[./]/.test(text) && text.includes("/")) return `server/${serverWord(text)}`;
  const [, namespace, name = text] = /^(?!(?:server)?claims?\/)([a-z\d-]+)\/([^/]+)$/.exec(text) ?? [];
  return namespace ? `${namespace}/${objectName(name)}` : claimName(name);
}

/** It keeps "server/", which tells a Server from an action of the same name. */
const powerWord = (text: string): string => serverWord(text) && text.trim();

function lineCount(text: string): number {
  if (/^(-1|\d{1,9})$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number of lines, or -1 for all.");
}

function asking(command: Command): Command {
  return command
    .option("-y, --yes", "do not ask first")
    .option("--dry-run", "only say what would be done")
    .addOption(outputOption("text", "json", "yaml", "name"));
}

function checkTargets(command: Command, words: readonly string[], { selector }: { selector?: string }): void {
  if (words.length > 0 && selector) command.error("error: give names or --selector, not both");
  if (words.length === 0 && !selector) command.error("error: give at least one name, or --selector");
}

function addServers(program: Command): void {
  const command: Command = program
    .command("servers")
    .alias("server")
    .description("List servers, and show which are stuck.")
    .argument("[SERVER...]", `${serversAre} (default: all)`, each(serverWord))
    .addOption(selectorOption())
    .addOption(outputOption("table", "wide", "json", "yaml", "name"))
    .addOption(new Option("--stuck", "only those that are stuck").conflicts("watch"))
    .option("-w, --watch", "then print each change")
    .option("--show-labels", "add a column of labels")
    .option("--no-headers", "leave out the table's first line")
    .addOption(new Option("-A, --all-namespaces").hideHelp());
  natsOptions(kubectlOptions(command, "where to look for Ingot")).action(
    async (words: string[], options: ServersOptions) => {
      if (options.selector) checkTargets(command, words, options);
      await (await import("./servers.ts")).listServers(words, options);
    },
  );
}

function addWhy(program: Command): void {
  const command = program
    .command("why")
    .description("Name the step that a machine or a claim is stuck at, the evidence, and the remedy.")
    .argument(
      "<SERVER|CLAIM>",
      "a Server, the MAC of a machine that has none, claim/NAME or metalmachine/NAME",
      notEmpty,
    )
    .addOption(outputOption("text", "json", "yaml"));
  natsOptions(kubectlOptions(command, claimsNamespace)).action(async (word: string, options: WhyOptions) => {
    await (await import("./why.ts")).why(word, options);
  });
}

function addChange(program: Command, name: "accept" | "cordon" | "uncordon", description: string): void {
  const command: Command = program
    .command(name)
    .description(description)
    .argument("[SERVER...]", serversAre, each(serverWord))
    .addOption(selectorOption());
  kubectlOptions(asking(command)).action(async (words: string[], options: ChangeOptions) => {
    checkTargets(command, words, options);
    await (await import("./change.ts"))[name](words, options);
  });
}

function addPower(program: Command): void {
  const actions = Object.keys(powerWords).join(", ");
  const command: Command = program
    .command("power")
    .description("Switch servers through their BMCs, and wait for the result.")
    .usage("[options] [SERVER...] <ACTION>")
    .argument("<SERVER|ACTION...>", `${serversAre}, and then one of ${actions}`, each(powerWord))
    .addOption(selectorOption())
    .option("--no-wait", "end once the request is taken")
    .option("--timeout <DURATION>", "how long to wait (default: 10m, or 20s of a failing BMC)", duration);
  kubectlOptions(asking(command)).action(async (words: string[], options: PowerOptions) => {
    const asked = splitPowerWords(words, Boolean(options.selector));
    if (typeof asked === "string") command.error(`error: ${asked}`);
    checkTargets(command, asked.servers, options);
    await (await import("./power.ts")).power(asked.servers.map(serverWord), asked.action, options);
  });
}

function addClaim(program: Command): void {
  const userData = "a Talos config, cloud-init user data or an Ignition config; - for standard input";
  const command = program
    .command("claim")
    .description("Claim a server, and show its progress until it is installed. Run it again to go on watching.")
    .argument("<NAME>", "the ServerClaim's name; a Server's name takes that server", claimName)
    .addOption(new Option("--class <CLASS>", "take a free server of this class (default: any)").argParser(objectName))
    .addOption(new Option("--server <SERVER>", "take this server").argParser(serverWord).conflicts("class"))
    .addOption(new Option("--image <IMAGE>", "install this Image").argParser(objectName).conflicts("environment"))
    .option("--environment <ENVIRONMENT>", "boot this Environment (default: the server's or class's)", objectName)
    .addOption(new Option("--user-data <FILE>", userData).argParser(notEmpty).conflicts("configSecret"))
    .option("--config-secret <NAME>", "a Secret that has the config in its key value", objectName)
    .option("--ssh-key <FILE>", "public keys for the default user; repeat it for more", each(notEmpty))
    .option("--hostname <NAME>", "the system's host name (default: the claim's name)", objectName)
    .option("--subnet <SUBNET>", "give it a static address of this Subnet", objectName)
    .option("--root-device <KEY=VALUE>", "the Image's disk, such as type=NVMe; repeat it for more", each(notEmpty))
    .option("--no-wait", "end once the claim is made")
    .addOption(
      new Option("--timeout <DURATION>", "how long to wait").argParser(duration).default(duration("30m"), "30m"),
    )
    .option("--dry-run", "make nothing; with -o, print the claim")
    .addOption(outputOption("text", "json", "yaml", "name"));
  natsOptions(kubectlOptions(command, claimsNamespace)).action(async (name: string, options: ClaimOptions) => {
    await (await import("./claim.ts")).claim(name, options);
  });
}

function addRelease(program: Command): void {
  const command: Command = program
    .command("release")
    .description("Delete claims. That wipes their servers.")
    .argument("[CLAIM...]", "the ServerClaims, as NAME or NAMESPACE/NAME", each(claimKey))
    .addOption(selectorOption("claims"))
    .option("--no-wait", "do not wait until the claims are gone")
    .addOption(
      new Option("--timeout <DURATION>", "how long to wait").argParser(duration).default(duration("10m"), "10m"),
    );
  kubectlOptions(asking(command), claimsNamespace).action(async (names: string[], options: ReleaseOptions) => {
    checkTargets(command, names, options);
    await (await import("./release.ts")).release(names, options);
  });
}

function addLogs(program: Command): void {
  const command = program
    .command("logs")
    .description("Print what a machine has logged, and what its agent has reported.")
    .argument("<SERVER>", "its name, serial number, hostname or MAC", serverWord)
    .option("-f, --follow", "then print each new line")
    .option("--since <DURATION>", "only lines newer than this, such as 10m", duration)
    .option("--tail <N>", "only the last N lines", lineCount)
    .option("--all", "also the steps that Ingot's services took")
    .addOption(outputOption("text", "json"));
  natsOptions(kubectlOptions(command, "where to look for Ingot")).action(async (word: string, options: LogsOptions) => {
    await (await import("./logs.ts")).logs(word, options);
  });
}

export function addFleetCommands(program: Command): void {
  addServers(program);
  addWhy(program);
  addChange(program, "accept", "Let Ingot manage servers. That wipes those that it discovered.");
  addChange(program, "cordon", "Keep new claims off servers.");
  addChange(program, "uncordon", "Let claims have servers again.");
  addPower(program);
  addClaim(program);
  addRelease(program);
  addLogs(program);
}
