import { capiOwnerOf, finalizers, metalMachines, servers, type MetalMachine } from "@ingot/api";
import { isCrdDeleted, writeRecords } from "@ingot/fleet";
import { choiceOf, ownedAnnotation, providerIdOf, recordsOf, runsOn, type Machine } from "@ingot/lifecycle";
import { checkSecret } from "../claims/config.ts";
import { type ClaimKind, type Obstacle } from "../claims/kind.ts";
import type { Context } from "../context.ts";
import { isProvisioned, pausedCondition, type Core } from "./core.ts";
import { holding, report, waiting } from "./machine-status.ts";
import { linkNode } from "./node.ts";
import type { Workloads } from "./workloads.ts";

const obstacle = (reason: string, message: string): Obstacle => ({ reason, message });

async function whyNotReady(context: Context, core: Core, object: MetalMachine): Promise<Obstacle | undefined> {
  const { serverRef, serverClassRef, providerID } = object.spec;
  if (providerID) {
    const server = runsOn(object) ?? "SERVER";
    const { namespace = "", name } = object.metadata;
    return obstacle(
      "AdoptionNeeded",
      `Its providerID says that it runs on Server ${server}, but no record or binding does, so that server is left as it is. ` +
        `If it does run there: ingot adopt ${server} --metal-machine ${namespace}/${name}. Otherwise delete its Machine, which wipes nothing.`,
    );
  }
  if (!serverRef?.name && !serverClassRef?.name) {
    return obstacle("NothingRequested", "Set spec.serverClassRef.name or spec.serverRef.name, in its template too.");
  }
  const fault = core.fault();
  if (fault) {
    const message = `Cluster API's objects cannot be read. Install Cluster API, or mend it. ${fault}.`;
    return { reason: "ClusterApiMissing", message, recheckMs: 10_000 };
  }

  const machine = core.machineOf(object);
  if (!machine || machine.metadata.deletionTimestamp) {
    return obstacle("WaitingForMachine", "No Machine owns it yet. Name it in a Machine's infrastructureRef.");
  }
  const { clusterName, bootstrap } = machine.spec;
  const cluster = core.clusters.get({ namespace: object.metadata.namespace, name: clusterName });
  if (!cluster || !isProvisioned(cluster)) {
    const message = `Cluster ${clusterName} does not report its infrastructure as ready. Check it and its MetalCluster.`;
    return obstacle("WaitingForClusterInfrastructure", message);
  }
  if (!bootstrap?.dataSecretName) {
    const message = `Machine ${machine.metadata.name} has no bootstrap.dataSecretName yet. Its bootstrap provider sets that.`;
    return obstacle("WaitingForBootstrapData", message);
  }
  return checkSecret(context, object, { name: bootstrap.dataSecretName, key: "value" });
}

async function whyNotReleased({ kube }: Context, core: Core, object: MetalMachine): Promise<string | undefined> {
  if ((await core.readClusterOf(object))?.spec?.paused) return "its Cluster was paused";
  const { uid, annotations } = object.metadata;
  // Nobody need have asked: the garbage collector deletes a copy whose owner came back with a new UID, and a health
  // check one from a stale backup, whose machine may be another's by now.
  if ((annotations?.[ownedAnnotation] ?? uid) !== uid) return "it was a copy whose Machine and Node had not been seen";
  if (!capiOwnerOf(object, "Machine")) return undefined;
  const crds = await Promise.all([core.clusters, core.machines].map(({ kind }) => isCrdDeleted(kube, kind)));
  return crds.includes(true) ? "Cluster API's CRDs were deleted" : undefined;
}

/** Writes which server it has, and restores that if it was cleared. */
async function writeSpec({ kube }: Context, object: MetalMachine, name: string): Promise<MetalMachine> {
  const { metadata, spec } = object;
  const providerID = providerIdOf(choiceOf(object)?.replaces ?? name);
  const newlyOwned = metadata.annotations?.[ownedAnnotation] === undefined;
  const isNamed = spec.serverRef?.name === name;
  if (isNamed && spec.providerID === providerID && !newlyOwned) return object;
  return kube.swap(metalMachines, object, {
    ...(newlyOwned && { annotations: { [ownedAnnotation]: metadata.uid } }),
    spec: { providerID, serverRef: isNamed ? undefined : { kind: servers.kind, name } },
  });
}

/** For one whose Node has been found. Under a living Machine, a copy then counts as the original. */
async function confirmCopy({ kube }: Context, core: Core, object: MetalMachine): Promise<MetalMachine> {
  const { uid, annotations } = object.metadata;
  const owner = core.machineOf(object);
  if (annotations?.[ownedAnnotation] === uid || !owner || owner.metadata.deletionTimestamp) return object;
  return kube.swap(metalMachines, object, { annotations: { [ownedAnnotation]: uid } });
}

export function metalMachineKind(context: Context, core: Core, workloads: Workloads): ClaimKind<MetalMachine> {
  const { kube } = context;

  async function holds(seen: MetalMachine, machine: Machine): Promise<void> {
    const { holder } = recordsOf(machine.server);
    // A record that was written by hand may lack the kind, and only the binding, which a move drops, implies it.
    if (holder && !holder.kind) {
      await writeRecords(kube, machine.server, { holder: { ...holder, kind: seen.kind } });
      return;
    }
    const object = await writeSpec(context, seen, machine.server.metadata.name);
    const providerSet = await linkNode(context, workloads.of(object), machine, object.metadata.name);
    const confirmed = providerSet?.status === "True" ? await confirmCopy(context, core, object) : object;
    await report(kube, confirmed, holding(machine, providerSet));
  }

  return {
    kind: metalMachines,
    finalizer: finalizers.metalMachine,
    cache: context.metalMachines,
    async pause(object) {
      const paused = pausedCondition(object, await core.clusterOf(object));
      if (paused.status === "True") await report(kube, object, { conditions: [paused] });
      return paused.status === "True";
    },
    whyNotReady: (object) => whyNotReady(context, core, object),
    waits: (object, why) => report(kube, object, waiting(why)),
    holds,
    whyNotReleased: (object) => whyNotReleased(context, core, object),
  };
}
