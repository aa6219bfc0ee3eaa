import { addons } from "@ingot/api";
import { circumstances } from "@ingot/fleet";
import { whyNotReleased } from "@ingot/lifecycle";
import { mayReach } from "../clusters/rules.ts";
import { InstallRecord } from "../install/record.ts";
import { uninstall } from "../install/removal.ts";
import { blockOf } from "../policy/findings.ts";
import { confirmIntent, confirmPolicies, policiesOf } from "./gate.ts";
import { check, noting, type Pass, type Report } from "./pass.ts";
import { requireNoDependents } from "./prerequisites.ts";

/** Why its objects stay, if they do. A deletion that only followed from another must not empty a cluster. */
export async function whyLeftInPlace({ context, addon, cluster }: Pass): Promise<string | undefined> {
  if (addon.spec.deletionPolicy === "Orphan") return "its deletionPolicy is Orphan";
  // Anyone who may write a ClusterAddon could name any cluster in it.
  if (!mayReach(addon.metadata.namespace, cluster.ref, context.flags.namespace))
    return "the cluster is in another namespace";
  if (!addon.metadata.deletionTimestamp) return undefined;
  return whyNotReleased(addon, await circumstances(context.kube, addons, addon));
}

/** Takes an Addon off a cluster that it no longer selects. It has done so if the report has no obstacle. */
export async function leave(pass: Pass, report: Report): Promise<void> {
  const { context, remotes, pair, addon, cluster, placement } = pass;
  const { target } = await remotes.reach(pair, cluster);
  const record = await InstallRecord.read(target.client, target.mark);
  if (!record) return;
  requireNoDependents(context, pair);
  await confirmIntent(context, addon, cluster);

  const hasHooks = record.bundle.objects.some(({ metadata }) =>
    metadata.annotations?.["helm.sh/hook"]?.includes("-delete"),
  );
  const sets = hasHooks ? await policiesOf(context, cluster) : [];
  const block = blockOf(await check(pass, sets, record.bundle), "Its delete hooks are not run");
  // A policy that will be back in a moment is no reason to do without them.
  if (block?.reason === "PolicyBroken") throw block;
  if (block) context.recorder.warning(placement, "HooksSkipped", block.message);
  else if (hasHooks) await confirmPolicies(context, cluster, sets);
  await noting(report, record.bundle.secrets, () => uninstall(target, record, { withHooks: !block }));
}
