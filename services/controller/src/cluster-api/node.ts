import { nodeServerLabel } from "@ingot/api";
import { writeRecords } from "@ingot/fleet";
import type { Node, WantedCondition } from "@ingot/kube";
import { markInstalled, mayBeRunning, providerIdOf, recordsOf, type Holder, type Machine } from "@ingot/lifecycle";
import { Step } from "@ingot/proto";
import type { Context } from "../context.ts";
import type { Workload } from "./workload.ts";

const unset = (message: string): WantedCondition => ({
  type: "ProviderSet",
  status: "False",
  severity: "Warning",
  reason: "ProviderUpdateFailed",
  message,
});

/** A Node that the server's last owner left behind must not pass for the end of this install. */
function livedSince({ metadata, status }: Node, { since }: Holder): boolean {
  const ready = status?.conditions?.find((each) => each.type === "Ready" && each.status === "True");
  // Kubernetes keeps times in whole seconds.
  const start = Math.floor(Date.parse(since) / 1000) * 1000;
  return [metadata.creationTimestamp, ready?.lastHeartbeatTime ?? ""].some((time) => Date.parse(time) >= start);
}

/** Finds the server's Node, takes it as proof of the install, and gives it its providerID. Never waits for the cluster. */
export async function linkNode(
  { kube, timeline }: Context,
  workload: Workload | string | undefined,
  machine: Machine,
  hostname: string,
): Promise<WantedCondition | undefined> {
  if (typeof workload === "string") return unset(workload);
  // Nothing is known yet, so what the last leader found stands.
  if (!workload?.tried) return undefined;
  const { name, uid } = machine.server.metadata;
  const { holder, installed } = recordsOf(machine.server);
  // A Node that moved here with its disks has the label and the providerID of the Server that it joined from.
  const firstName = holder?.replaces ?? name;
  const label = `${nodeServerLabel}=${firstName}`;
  const marked = [...new Set([firstName, name])].flatMap((each) => workload.nodesOf(each));
  // kubeadm names a Node after its host, and an Image gets its host name from Ingot.
  const [node, ...others] = [...marked, (holder?.install && workload.unmarkedNode(hostname)) ?? []].flat();
  const sign = holder?.install ? `the name ${hostname}, or its providerID` : `the label ${label}`;
  if (!node) return unset(workload.fault ?? `No Node has ${sign} yet. It appears when the machine joins.`);
  if (others.length > 0) return unset(`${others.length + 1} Nodes have ${sign}. Delete those that are stale.`);

  if (holder && !installed) {
    if (!mayBeRunning(machine) || !livedSince(node, holder)) {
      return unset(`The Node with the label ${label} has shown no life since the server was handed out.`);
    }
    // This comes first: the providerID lets clusterctl move the cluster, and the record must go along.
    const { allocation } = holder;
    await writeRecords(kube, machine.server, markInstalled(machine, { uid, allocation }) ?? {});
    timeline.publish({ server: name, allocation, step: Step.INSTALLED, detail: "Its Node joined the cluster." });
  }

  const [wanted, present] = [providerIdOf(firstName), node.spec?.providerID];
  if (present === wanted) return { type: "ProviderSet", status: "True", reason: "ProviderSet" };
  if (present) {
    return unset(
      `The Node with the label ${label} has another providerID, which cannot change. Stop what sets it, and delete the Node.`,
    );
  }
  return unset(workload.setProviderId(name, node, wanted) ?? "The Node is being given its providerID.");
}
