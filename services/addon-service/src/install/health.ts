import type { KubeObject } from "@ingot/api";
import { groupKindOf } from "./objects.ts";

/** `why` completes "The object ...". */
export interface Ailment {
  why: string;
  /** Waiting will not mend it. */
  failed?: boolean;
}

interface Condition {
  type?: string;
  status?: string;
  reason?: string;
  message?: string;
}

type Count =
  | "observedGeneration"
  | `${"updated" | "available" | "ready"}Replicas`
  | "replicas"
  | `${"desired" | "updated"}NumberScheduled`
  | "numberAvailable";

export interface Live extends KubeObject {
  spec?: {
    replicas?: number;
    suspend?: boolean;
    updateStrategy?: { type?: string; rollingUpdate?: { partition?: number } };
  } | null;
  status?: (Partial<Record<Count, number>> & { phase?: string; conditions?: unknown }) | null;
}

/** A custom resource can have anything under that name. */
function conditionOf({ status }: Live, type: string): Condition | undefined {
  const all = Array.isArray(status?.conditions) ? (status.conditions as (Condition | null)[]) : [];
  return all.find((each) => each?.type === type) ?? undefined;
}

const words = ({ reason, message }: Condition = {}): string =>
  [reason, message].map((each) => (each ? `: ${each}` : "")).join("");

function lacking(live: Live, type: string): Ailment | undefined {
  const condition = conditionOf(live, type);
  return condition?.status === "True" ? undefined : { why: `is not ${type}${words(condition)}` };
}

function failure(live: Live, type: string, status: string): Ailment | undefined {
  const condition = conditionOf(live, type);
  return condition?.status === status ? { why: `has failed${words(condition)}`, failed: true } : undefined;
}

const unseen = ({ metadata, status }: Live): Ailment | undefined =>
  (status?.observedGeneration ?? 0) < (metadata.generation ?? 0)
    ? { why: "has not been taken up by its controller" }
    : undefined;

const fewer = (what: string, count = 0, wanted = 0): Ailment | undefined =>
  count < wanted ? { why: `has ${count} of ${wanted} pods ${what}` } : undefined;

/** Such pods are replaced by hand. */
const waitsForHand = ({ spec }: Live): boolean => spec?.updateStrategy?.type === "OnDelete";

function workload(live: Live, wanted = 0, updated = 0, available = 0): Ailment | undefined {
  const due = waitsForHand(live) ? 0 : wanted - (live.spec?.updateStrategy?.rollingUpdate?.partition ?? 0);
  return unseen(live) ?? fewer("up to date", updated, due) ?? fewer("available", available, wanted);
}

const replicated = (live: Live): Ailment | undefined =>
  workload(live, live.spec?.replicas ?? 1, live.status?.updatedReplicas, live.status?.availableReplicas);

const podFailure = ({ status }: Live): Ailment | undefined =>
  status?.phase === "Failed" ? { why: "has failed", failed: true } : undefined;
const job = (live: Live): Ailment | undefined => failure(live, "Failed", "True") ?? lacking(live, "Complete");

const byKind: Record<string, (live: Live) => Ailment | undefined> = {
  "apps/Deployment": (live) =>
    unseen(live) ??
    failure(live, "Progressing", "False") ??
    failure(live, "ReplicaFailure", "True") ??
    replicated(live) ??
    fewer("up to date", live.status?.updatedReplicas, live.status?.replicas),
  "apps/StatefulSet": replicated,
  "apps/DaemonSet": (live) =>
    workload(
      live,
      live.status?.desiredNumberScheduled,
      live.status?.updatedNumberScheduled,
      live.status?.numberAvailable,
    ),
  "batch/Job": (live) => (live.spec?.suspend ? undefined : job(live)),
  "/Pod": (live) => podFailure(live) ?? (live.status?.phase === "Succeeded" ? undefined : lacking(live, "Ready")),
  // One that is Pending may be waiting for its first pod, and that pod's owner says so.
  "/PersistentVolumeClaim": ({ status }) =>
    status?.phase === "Lost" ? { why: "has lost its volume", failed: true } : undefined,
  "apiextensions.k8s.io/CustomResourceDefinition": (live) =>
    failure(live, "NamesAccepted", "False") ?? lacking(live, "Established"),
  "apiregistration.k8s.io/APIService": (live) => lacking(live, "Available"),
};

/** The conventions that most operators follow. An object that says nothing is healthy. */
function conventional(live: Live): Ailment | undefined {
  return (
    (live.status?.observedGeneration === undefined ? undefined : unseen(live)) ??
    failure(live, "Stalled", "True") ??
    (conditionOf(live, "Ready") && lacking(live, "Ready"))
  );
}

export function ailmentOf(live: Live): Ailment | undefined {
  if (live.metadata.deletionTimestamp) return { why: "is being deleted" };
  return (byKind[groupKindOf(live)] ?? conventional)(live);
}

/** Jobs and Pods must come to an end. Any other hook has done its work by being there. */
export function hookAilmentOf(live: Live): Ailment | undefined {
  if (groupKindOf(live) === "batch/Job") return job(live);
  if (groupKindOf(live) !== "/Pod" || live.status?.phase === "Succeeded") return undefined;
  return podFailure(live) ?? { why: "has not ended" };
}
