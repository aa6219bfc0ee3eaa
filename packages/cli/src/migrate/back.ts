import { serverBindings, serverClaims, serverClasses, servers } from "@ingot/api";
import { readMachine, writeRecords } from "@ingot/fleet";
import { customResourceDefinitions, keyOf, messageOf, type Client, retryingConflicts } from "@ingot/kube";
import { annotationsFor, revokePermissions } from "@ingot/lifecycle";
import { withCluster } from "../cluster.ts";
import { printable } from "../terminal.ts";
import { readBackup, type SavedObject } from "./backup.ts";
import { confirm, refuseWhileRunning, say, section, type MigrateOptions } from "./confirm.ts";
import { restoreCrd } from "./crds.ts";
import { handbackOf } from "./handback.ts";
import { removableKindOf } from "./kinds.ts";
import { listMachines } from "./records.ts";
import { signsOfLife } from "./running.ts";
import { liveCrds } from "./survey.ts";

/** Sidero's CRD would only hide these, and they would be stale when Ingot's showed them again. */
const ingotsStatus = {
  phase: null,
  phaseSince: null,
  owner: null,
  lastWipe: null,
  wipeCode: null,
  reopenCode: null,
  overrideCode: null,
  lastAction: null,
  powerRequest: null,
  powerControl: null,
  restingSince: null,
};

function handBack(kube: Client, name: string): Promise<void> {
  return retryingConflicts(async () => {
    const machine = await readMachine(kube, name);
    if (!machine) return;
    const { binding } = machine;
    const { accepted, status } = handbackOf(machine, new Date());
    // The status first: once the clean mark is gone, only that says that the server is clean.
    const server = await kube.updateStatus(servers, machine.server, { ...ingotsStatus, ...status });
    // Sidero will use the machine without keeping these, so they must not be there if Ingot returns.
    const hasPermissions = Object.keys(annotationsFor(revokePermissions)).some(
      (key) => server.metadata.annotations?.[key] !== undefined,
    );
    await writeRecords(
      kube,
      server,
      hasPermissions ? revokePermissions : {},
      accepted === server.spec.accepted ? {} : { spec: { accepted } },
    );
    if (binding?.spec.allocation !== undefined && binding.spec.metalMachineRef.kind !== serverClaims.kind) {
      await kube.patch(serverBindings, binding, { spec: { allocation: null, serverUID: null, handedOut: null } });
    }
  });
}

async function recreate(kube: Client, saved: SavedObject): Promise<void> {
  const kind = removableKindOf(saved);
  const { uid: _, ...metadata } = saved.metadata;
  if (kind && !(await kube.get(kind, metadata))) await kube.create(kind, { ...saved, metadata });
}

/** The CRDs of the backup that Sidero defined. Fails if the backup is of another cluster. */
async function siderosCrds(kube: Client, saved: SavedObject[], path: string): Promise<SavedObject[]> {
  const uids = new Set((await liveCrds(kube)).map(({ metadata }) => metadata.uid));
  const found = saved.filter(
    ({ kind, metadata }) =>
      kind === customResourceDefinitions.kind && !metadata.name.endsWith(`.${serverClaims.group}`),
  );
  if (found.length > 0 && found.every(({ metadata }) => uids.has(metadata.uid))) return found;
  throw new Error(`${path} is not a backup of this cluster. Check --backup, --kubeconfig and --context.`);
}

async function classWarnings(kube: Client): Promise<string[]> {
  return (await kube.list(serverClasses))
    .filter(({ spec }) => spec.qualifiers?.expression)
    .map(
      ({ metadata }) =>
        `Sidero ignores the expression of ServerClass ${metadata.name}, and would hand out servers that it keeps out. ` +
        "Replace it with a selector first.",
    );
}

export async function migrateBack(options: MigrateOptions): Promise<void> {
  const saved = await readBackup(options.backup);
  const leftovers = saved.filter(removableKindOf);
  const ingot = {
    labelSelector: "app.kubernetes.io/part-of=ingot",
    namespaces: [options.namespace],
    leasePrefix: "ingot-",
  };
  await withCluster(options, async (kube) => {
    const crds = await siderosCrds(kube, saved, options.backup);
    const machines = await listMachines(kube);
    const lines = machines.map(
      (machine) => `${machine.server.metadata.name}  ${handbackOf(machine, new Date()).outcome}`,
    );
    section(`Servers (${machines.length}):`, lines.map(printable));
    const warnings = await classWarnings(kube);
    if (warnings.length > 0) section("Warnings:", warnings);
    section("Changes:", [
      "Mark each Server as above, in the fields that Sidero reads.",
      ...[...crds, ...leftovers].map(({ kind, metadata }) => `Restore ${kind} ${keyOf(metadata)}.`),
    ]);
    if (!(await confirm(options, "Ingot", await signsOfLife(kube, ingot)))) return;
    refuseWhileRunning("Ingot", await signsOfLife(kube, ingot));

    try {
      for (const { server } of await listMachines(kube)) await handBack(kube, server.metadata.name);
      for (const crd of crds) await restoreCrd(kube, crd);
      // Last, since Sidero's webhooks refuse every write to a Server until it runs.
      for (const object of leftovers) await recreate(kube, object);
    } catch (cause) {
      throw new Error(`${messageOf(cause)}\nDo not start Sidero yet. Run the same command again.`, { cause });
    }
    say("Done. Scale Sidero's two Deployments up again.");
  });
}
