import { formatHostPort } from "@ingot/endpoint";
import { keyOf, messageOf, type Client } from "@ingot/kube";
import { ownerOf } from "@ingot/lifecycle";
import { withCluster } from "../cluster.ts";
import { printable, shellWord } from "../terminal.ts";
import { hasBackup, writeBackup } from "./backup.ts";
import { confirm, indented, refuseWhileRunning, say, section, type MigrateOptions } from "./confirm.ts";
import { crdChanges, installCrds } from "./crds.ts";
import { fateOf } from "./fate.ts";
import { otherFindings, serverFindings, unboundOwnerFindings } from "./findings.ts";
import { removableKindOf } from "./kinds.ts";
import { adoptServer, machinesOf } from "./records.ts";
import { survey, type Survey } from "./survey.ts";
import { flagsOf, helmValues } from "./values.ts";

export interface TakeOverOptions extends MigrateOptions {
  release: string;
}

function printPlan(found: Survey, options: TakeOverOptions, isSaved: boolean): void {
  const owners = new Map(found.metalMachines.map((each) => [keyOf(each), each]));
  const servers = machinesOf(found.servers, found.bindings).flatMap((machine) => {
    const { state, outcome } = fateOf(machine, machine.binding && owners.get(ownerOf(machine.binding)), new Date());
    const notes = [
      ...serverFindings(machine.server),
      ...(machine.binding ? [] : unboundOwnerFindings(machine.server, found)),
    ].map((finding) => `Note: ${finding}`);
    return [`${machine.server.metadata.name}  ${state}`, ...indented([outcome, ...notes])];
  });
  section(`Servers (${found.servers.length}):`, servers.map(printable));

  const flags = flagsOf(found.manager);
  const endpoint = formatHostPort({
    host: flags.get("api-endpoint") ?? "255.255.255.255",
    port: Number(flags.get("api-port") ?? 8081),
  });
  section("To check:", otherFindings(found, endpoint).map(printable));
  const heading = found.manager ? "that match Sidero's flags" : "to start from, as Sidero's Deployment is gone";
  section(`Helm values ${heading}:`, helmValues(found.manager).split("\n"));
  section("Changes:", [
    isSaved
      ? `Keep the backup ${options.backup}, from an earlier run.`
      : `Save a backup to ${options.backup}. It holds passwords.`,
    ...found.leftovers.map((object) => `Delete ${object.kind} ${keyOf(object)}.`),
    "Record on each server in use, and on its MetalMachine, whose data it holds.",
    ...crdChanges(found.crds, options),
  ]);
}

/** Each step looks at what is there, so a second run does what the first left undone. */
async function takeOver(kube: Client, found: Survey, options: TakeOverOptions): Promise<void> {
  // These fail closed, so until they are gone no Server can be written.
  for (const object of found.leftovers) {
    const kind = removableKindOf(object);
    if (kind) await kube.delete(kind, object);
  }
  for (const { metadata } of found.servers) await adoptServer(kube, metadata.name);
  // Last, so that Helm cannot install Ingot before the records are there.
  await installCrds(kube, options);
}

export function migrateSidero(options: TakeOverOptions): Promise<void> {
  return withCluster(options, async (kube) => {
    const planned = await survey(kube);
    const isSaved = await hasBackup(options.backup, planned);
    printPlan(planned, options, isSaved);
    if (!(await confirm(options, "Sidero", planned.running))) return;

    // The question may have been open for long.
    const found = options.yes ? planned : await survey(kube);
    refuseWhileRunning("Sidero", found.running);
    if (!isSaved) await writeBackup(kube, options.backup, found);
    try {
      await takeOver(kube, found, options);
    } catch (cause) {
      throw new Error(`${messageOf(cause)}\nThe take-over is not finished. Run the same command again.`, { cause });
    }
    const [release, namespace] = [shellWord(options.release), shellWord(options.namespace)];
    say(
      "Done. Put the values above into values.yaml, and install Ingot unless it is there already:",
      `  kubectl create namespace ${namespace}`,
      `  kubectl label namespace ${namespace} pod-security.kubernetes.io/enforce=privileged`,
      `  helm install ${release} CHART --namespace ${namespace} --values values.yaml`,
      `Do not start Sidero again without: ingot migrate back --backup ${shellWord(options.backup)}`,
    );
  });
}
