import { finalizers, tenantControlPlanes } from "@ingot/api";
import { noDefaultStore, withTenantDefaults } from "@ingot/clusters";
import { done, hasFinalizer, keyOf, type Outcome, recheckIn, sameJson } from "@ingot/kube";
import { isPaused } from "@ingot/lifecycle";
import { configuring } from "../inside/inside.ts";
import type { Insides } from "../inside/insides.ts";
import { type Contents, insideObjects } from "../inside/objects.ts";
import { Obstacle, reasonOf } from "../obstacle.ts";
import { keepAuthority } from "./authority.ts";
import { isClusterPaused, serveClusterApi } from "./cluster-api.ts";
import { keepCredentials } from "./credentials.ts";
import { wantedDeployment } from "./deployment.ts";
import { keepExposure } from "./exposure.ts";
import { resumeMigration, tendMigration } from "./migration.ts";
import type { Pass } from "./pass.ts";
import { deploymentOf, isOldVersionEnding, isRolledOut } from "./pods.ts";
import { removeTenant } from "./removal.ts";
import { rotateAuthority } from "./rotation.ts";
import { type Findings, statusOf } from "./status.ts";
import { keepPlace, type Provisioned } from "./storage.ts";

/** What one term as leader remembers. */
export interface Term {
  provisioned: Provisioned;
  insides: Insides;
}

const retryMs = 10_000;

/** The webhook gives the defaults, unless it was away. */
async function takeOn(pass: Pass): Promise<void> {
  const { kube, stores } = pass.context;
  const { dataStore, dataStoreSchema, dataStoreUsername } = withTenantDefaults(pass.tenant, stores.objects.values());
  const spec = { dataStore, dataStoreSchema, dataStoreUsername };
  if (!dataStore) throw new Obstacle("DataStoreNotFound", noDefaultStore);
  if (!sameJson({ ...pass.tenant.spec, ...spec }, pass.tenant.spec)) {
    pass.tenant = await kube.swap(tenantControlPlanes, pass.tenant, { spec });
  }
  pass.tenant = await kube.addFinalizer(tenantControlPlanes, pass.tenant, finalizers.tenant);
}

async function run(pass: Pass, { provisioned, insides }: Term, findings: Findings): Promise<void> {
  await resumeMigration(pass);
  const authority = (findings.authority = await keepAuthority(pass));
  const exposure = (findings.exposure = await keepExposure(pass));
  const place = await keepPlace(pass, provisioned);
  const credentials = await keepCredentials(pass, authority, exposure, place);
  const { tenant, context } = pass;
  const objects = (): Contents => insideObjects(tenant, context.flags.imageRegistry, exposure, authority);
  const deployment = await pass.keep(context.deployments, wantedDeployment(pass, exposure, place, credentials));
  findings.isOldVersionEnding = await isOldVersionEnding(pass, deployment);
  if (findings.isOldVersionEnding) pass.recheckIn(1000);
  findings.applied = deployment;
  const kubeconfig = deployment.status?.availableReplicas ? credentials.admin.files["super-admin.svc"] : undefined;
  findings.inside = configuring;
  findings.inside = await insides.keep(keyOf(tenant), kubeconfig, objects);

  await serveClusterApi(pass, authority, credentials, exposure);
  const isSettled = isRolledOut(deployment);
  await rotateAuthority(pass, authority, isSettled && deployment.spec.replicas > 0);
  await tendMigration(pass, isSettled);
}

export async function reconcileTenant(pass: Pass, term: Term): Promise<Outcome> {
  const { generation, deletionTimestamp } = pass.tenant.metadata;
  if (deletionTimestamp && !hasFinalizer(pass.tenant, finalizers.tenant)) return done;
  const findings: Findings = { isPaused: isPaused(pass.tenant) || (await isClusterPaused(pass)) };
  try {
    if (findings.isPaused) {
      pass.note({ reason: "Paused", message: "Ingot leaves it alone while it, or its Cluster, is paused." });
    } else if (!deletionTimestamp) {
      await takeOn(pass);
    }
    const state = findings.isPaused ? "paused" : deletionTimestamp ? await removeTenant(pass) : "needed";
    await (state === "needed" ? run(pass, term, findings) : term.insides.drop(keyOf(pass.tenant)));
    if (state === "gone") return done;
  } catch (error) {
    pass.notes.unshift(reasonOf(error));
    pass.recheckIn(retryMs);
  }
  // A write during the pass may have brought a newer spec, of which the findings say nothing.
  if (pass.tenant.metadata.generation !== generation) return recheckIn(1);
  const status = statusOf(pass.tenant, findings.applied ?? deploymentOf(pass), findings, pass.notes);
  // kube-proxy follows it.
  if (status.version !== pass.tenant.status?.version) pass.recheckIn(0);
  await pass.context.kube.updateStatus(tenantControlPlanes, pass.tenant, status);
  return recheckIn(pass.recheckMs);
}
