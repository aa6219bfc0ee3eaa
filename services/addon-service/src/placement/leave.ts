import { addons } from "@ingot/api";
import { circumstances } from "@ingot/fleet";
import { whyNotReleased } from "@ingot/lifecycle";
import { mayReach } from "../clusters/rules.ts";
import { describeObject } from "../install/objects.ts";
import { InstallRecord } from "../install/record.ts";
import { deleteHooksOf, uninstall } from "../install/removal.ts";
import { blockOf } from "../policy/findings.ts";
import { confirmIntent, confirmPolicies, policiesOf } from "./gate.ts";
import { check, noting, type Pass, type Report } from "./pass.ts";
import { requireNoDependents } from "./prerequisites.ts";
import { twinsOf } from "./twins.ts";

/** Why its objects stay, if they do. A deletion that only followed from another must not empty a cluster. */
export async function whyLeftInPlace({ context, addon, cluster }: Pass): Promise<string | undefined> {
  if (addon.spec.deletionPolicy === "Orphan") return "its deletionPolicy is Orphan";
  // Anyone who may write a ClusterAddon could name any cluster in it.
  if (!mayReach(addon.metadata.namespace, cluster.ref, context.flags.namespace))
    return "the cluster is in another namespace";
  if (!addon.metadata.deletionTimestamp) return undefined;
  return whyNotReleased(addon, await circumstances(context.kube, addons, addon));
}

/** An add-on that violates policy can be removed, but not by hooks that do. To skip them could lose data. */
async function requireHooksPass(pass: Pass, record: InstallRecord): Promise<void> {
  const { context, cluster } = pass;
  const hooks = new Set(deleteHooksOf(record).map(describeObject));
  if (hooks.size === 0) return;
  const others = new Set(record.bundle.objects.map(describeObject)).difference(hooks);
  const sets = await policiesOf(context, cluster);
  const findings = (await check(pass, sets, record.bundle)).filter(({ object = "" }) => !others.has(object));
  const block = blockOf(findings, "Its delete hooks cannot run");
  if (block) throw block;
  await confirmPolicies(context, cluster, sets);
}

/** Takes an Addon off a cluster that it no longer selects. It has done so if the report has no obstacle. */
export async function leave(pass: Pass, report: Report): Promise<void> {
  const { context, remotes, pair, addon, cluster } = pass;
  const { target } = await remotes.reach(pair, cluster);
  const record = await InstallRecord.read(target.client, target.mark);
  if (!record || twinsOf(pass, record).length > 0) return;
  requireNoDependents(context, pair);
  await confirmIntent(context, addon, cluster);
  await requireHooksPass(pass, record);
  await noting(report, record.bundle.secrets, () => uninstall(target, record));
}
