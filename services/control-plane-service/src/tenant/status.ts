import { adminKubeconfigSecret, type TenantControlPlane, tenantLabel, type TenantState } from "@ingot/api";
import { formatHostPort } from "@ingot/endpoint";
import { setConditions, type WantedCondition } from "@ingot/kube";
import type { Deployment } from "../kinds.ts";
import type { Reason } from "../obstacle.ts";
import { versionOf } from "../programs.ts";
import type { Authority } from "./authority.ts";
import type { Exposure } from "./exposure.ts";
import { isRolledOut } from "./pods.ts";
import { recordOf } from "./record.ts";

type Status = NonNullable<TenantControlPlane["status"]>;

/** As far as the pass came. What it did not reach stays in the status as it is. */
export interface Findings {
  authority?: Authority;
  exposure?: Exposure;
  /** Set if the Deployment is as the spec says. */
  applied?: Deployment;
  isOldVersionEnding?: boolean;
  /** Why what belongs inside the tenant is not there yet. */
  inside?: Reason | undefined;
  isPaused?: boolean;
}

/** These are no cause for alarm. Some last for days, and must not hide a failure. */
const routine = [
  "RotatingCa",
  "RollingNodes",
  "AwaitingConfirmation",
  "PodsNotReady",
  "Upgrading",
  "Configuring",
  "CopyNotRemoved",
];

function migrationReason(tenant: TenantControlPlane): Reason | undefined {
  const { migration } = recordOf(tenant) ?? {};
  if (!migration) return undefined;
  const { from, to, step, failure = "" } = migration;
  if (step !== "RolledBack")
    return { reason: "Migrating", message: `Its data is moving from ${from} to ${to}: ${step}.` };
  const remedy = `Set spec.dataStore back to ${from}, and then to ${to} to try again.`;
  return {
    reason: "MigrationFailed",
    message: `The migration was rolled back, and it runs on ${from}. ${failure} ${remedy}`,
  };
}

function rolloutReason({ metadata, spec, status }: Deployment, isUpgrade: boolean): Reason {
  const trouble = status?.conditions?.find(({ type, status: holds }) =>
    type === "ReplicaFailure" ? holds === "True" : type === "Progressing" && holds === "False",
  );
  const where = `"kubectl describe pods -n ${metadata.namespace ?? ""} -l ${tenantLabel}=${metadata.name}" says more.`;
  if (trouble) return { reason: "RolloutFailed", message: `${trouble.message ?? ""} ${where}` };
  const counts = `Of ${spec.replicas} pods, ${status?.updatedReplicas ?? 0} are up to date and ${status?.availableReplicas ?? 0} available.`;
  return { reason: isUpgrade ? "Upgrading" : "PodsNotReady", message: `${counts} ${where}` };
}

export function statusOf(
  tenant: TenantControlPlane,
  live: Deployment | undefined,
  findings: Findings,
  notes: Reason[],
): Status {
  const { metadata, spec, status: before = {} } = tenant;
  const { authority, exposure, applied, inside, isPaused = false, isOldVersionEnding } = findings;
  const { replicas = 0, readyReplicas = 0, availableReplicas = 0, updatedReplicas = 0 } = live?.status ?? {};
  const isAvailable = availableReplicas > 0;
  const sleeps = spec.controlPlane.deployment.replicas === 0;
  const isSettled = applied !== undefined && isRolledOut(applied) && !isOldVersionEnding;
  const version = isSettled && isAvailable ? versionOf(spec) : before.version;
  const isUpgrade = version !== undefined && version !== versionOf(spec);
  // Nodes could not join before their RBAC is there.
  const initialized = before.initialized === true || (isAvailable && applied !== undefined && !inside);
  const certificates = authority
    ? {
        ca: {
          secretName: authority.secret.name,
          notAfter: authority.notAfter,
          rotation: authority.step,
          code: authority.code,
        },
      }
    : before.certificates;

  const migrating = migrationReason(tenant);
  const ending = { reason: "Upgrading", message: "Pods of the old version are still ending." };
  const rollout = isOldVersionEnding ? ending : applied && !isSettled ? rolloutReason(applied, isUpgrade) : undefined;
  const sleeping = sleeps ? { reason: "Sleeping", message: "It has no replicas. Scale it up." } : undefined;
  const reasons = [...notes, migrating, sleeping, rollout, inside].filter((each) => each !== undefined);
  const obstacle = reasons.find(({ reason }) => !routine.includes(reason)) ?? reasons[0];
  const states: [TenantState, boolean][] = [
    ["Migrating", migrating?.reason === "Migrating"],
    ["Sleeping", sleeps],
    ["Provisioning", !initialized],
    ["NotReady", !isAvailable],
    ["Upgrading", isUpgrade],
    ["CertificateAuthorityRotating", certificates?.ca.rotation !== undefined],
  ];
  const condition = (type: string, holds: boolean, { reason, message }: Reason): WantedCondition => ({
    ...{ type, status: holds ? "True" : "False", reason, message },
    observedGeneration: metadata.generation,
  });
  const service = exposure ? { clusterIP: exposure.clusterIP } : before.kubernetesResources?.service;

  return {
    ...{ version, certificates, replicas, readyReplicas, availableReplicas, upToDateReplicas: updatedReplicas },
    ...(exposure && { controlPlaneEndpoint: formatHostPort(exposure.endpoint) }),
    ...(applied && { kubeconfig: { admin: { secretName: adminKubeconfigSecret(metadata.name) } } }),
    ...(initialized && { initialized, initialization: { controlPlaneInitialized: true } }),
    kubernetesResources: { version: { version, status: states.find(([, holds]) => holds)?.[0] ?? "Ready" }, service },
    selector: `${tenantLabel}=${metadata.name}`,
    ready: isAvailable && initialized,
    externalManagedControlPlane: true,
    observedGeneration: metadata.generation,
    conditions: setConditions(before.conditions, [
      condition("Ready", !obstacle, obstacle ?? { reason: "Ready", message: "All is as its spec says." }),
      isAvailable && initialized
        ? condition("Available", true, { reason: "Available", message: "An API server is ready." })
        : condition("Available", false, { reason: "NotAvailable", message: "No API server is ready and set up." }),
      isPaused
        ? condition("Paused", true, { reason: "Paused", message: "It, or its Cluster, is paused." })
        : condition("Paused", false, { reason: "NotPaused", message: "Ingot looks after it." }),
    ]),
  };
}
