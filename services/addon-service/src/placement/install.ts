import { type Facts, factsOf } from "../clusters/facts.ts";
import { beginRollout, claim, isUpgradeFrom } from "../install/begin.ts";
import { locate } from "../install/bundle.ts";
import { describeObject } from "../install/objects.ts";
import { InstallRecord } from "../install/record.ts";
import { converge, type Rollout } from "../install/rollout.ts";
import type { Target } from "../install/target.ts";
import { blockOf } from "../policy/findings.ts";
import type { PolicySet } from "../policy/policies.ts";
import type { Plan } from "../render/renderer.ts";
import { redact } from "../secrecy.ts";
import { confirmIntent, confirmPolicies, policiesOf } from "./gate.ts";
import { check, noting, type Pass, type Report } from "./pass.ts";
import { planOf, requireCompliances, requireDependencies } from "./prerequisites.ts";
import { yieldToTwin } from "./twins.ts";

interface Scene extends Pass {
  target: Target;
  facts: Facts;
  sets: PolicySet[];
  report: Report;
}

/** The only way in which a bundle gets onto a cluster. Gives its record, unless something stands in the way. */
async function admit(scene: Scene, plan: Plan, before: InstallRecord | undefined): Promise<InstallRecord | undefined> {
  const { context, addon, cluster, target, sets, report } = scene;
  const rendered = await noting(report, [], async () => {
    if (before) yieldToTwin(scene, before);
    await requireDependencies(scene, scene.facts);
    requireCompliances(scene);
    return plan.render(() => target.catalog.capabilities(isUpgradeFrom(before)), before?.bundle.objects ?? []);
  });
  if (!rendered) return undefined;
  const bundle = await noting(report, rendered.secrets, () =>
    locate(rendered, addon.spec.targetNamespace, target.catalog),
  );
  if (!bundle) return undefined;

  report.findings = await check(scene, sets, bundle);
  const block = blockOf(report.findings, before ? "The new bundle is not applied" : "Nothing is applied");
  if (block) {
    report.obstacles.push(block);
    return undefined;
  }
  return noting(report, bundle.secrets, async () => {
    const owned = await claim(target, bundle, before);
    await confirmIntent(context, addon, cluster);
    await confirmPolicies(context, cluster, sets);
    return beginRollout(target, { revision: plan.revision, bundle, owned }, before);
  });
}

/** Throws unless the bundle that is there may still be written. It is never removed for a policy's sake. */
async function recheck(scene: Scene, { bundle, state }: InstallRecord): Promise<void> {
  const { context, cluster, report, sets } = scene;
  const findings = await check(scene, sets, bundle);
  report.findings = [...(report.findings ?? []), ...findings.map((each) => ({ ...each, installed: true }))];
  const block = blockOf(findings, "What is installed stays, but is not repaired");
  if (block) throw block;
  requireCompliances(scene);
  if (!state.done) await confirmPolicies(context, cluster, sets);
}

async function tend(
  { context, placement, target, report }: Scene,
  record: InstallRecord,
  leftovers: Rollout["leftovers"],
): Promise<void> {
  const { secrets, objects } = record.bundle;
  const wasDone = record.state.done;
  await noting(report, secrets, () =>
    converge(target, record, {
      leftovers,
      onRepair(object) {
        context.meters.repairs.inc();
        context.recorder.normal(
          placement,
          "Repaired",
          `${redact(describeObject(object), secrets)} had drifted, and was put back.`,
        );
      },
    }),
  );
  if (!wasDone && record.state.done) {
    context.recorder.normal(
      placement,
      "Applied",
      `Revision ${record.state.revision} is applied. Objects: ${objects.length}.`,
    );
  }
}

export async function install(pass: Pass, report: Report): Promise<void> {
  const { context, remotes, pair, addon, cluster } = pass;
  const { target, endpoint } = await remotes.reach(pair, cluster);
  const before = await InstallRecord.read(target.client, target.mark);
  report.record = before ?? null;
  const facts = factsOf(cluster, endpoint);
  const scene = { ...pass, target, facts, report, sets: await policiesOf(context, cluster) };

  const plan = await noting(report, [], () => planOf(pass, addon, facts));
  const admitted =
    plan && (plan.revision !== before?.state.revision || before.state.removing)
      ? await admit(scene, plan, before)
      : undefined;
  const record = admitted ?? before;
  if (!record || record.state.removing) return;
  report.record = record;
  if (!admitted) await recheck(scene, record);
  const isCurrent = plan?.revision === record.state.revision;
  await tend(scene, record, !isCurrent ? "wait" : addon.spec.prune ? "delete" : "disown");
}
