import { serverClaims, type ServerClaim, type ServerClaimStatus } from "@ingot/api";
import { condition, setConditions, type WantedCondition } from "@ingot/kube";
import { assess, explain, staticAddressOf, type Machine } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import type { Obstacle } from "./kind.ts";

type Progress = Omit<ServerClaimStatus, "conditions"> & { conditions: WantedCondition[] };

export function pending({ reason, message }: Obstacle): Progress {
  return {
    phase: "Pending",
    serverName: undefined,
    addresses: undefined,
    conditions: [
      condition("Ready", false, reason, message),
      condition("Allocated", false, reason, message),
      condition("ConfigServed", false, "NoServer", "The claim has no server yet."),
    ],
  };
}

export function allocated(machine: Machine): Progress {
  const { metadata, status } = machine.server;
  const installed = assess(machine).state === "provisioned";
  const { reason, message } = explain(machine);
  const address = staticAddressOf(machine.server);
  const { servedAt, error } = machine.binding?.status?.config ?? {};
  return {
    phase: installed ? "Provisioned" : "Provisioning",
    serverName: metadata.name,
    addresses: address ? [{ type: "InternalIP", address }] : status?.addresses,
    conditions: [
      condition("Ready", installed, reason, message),
      condition("Allocated", true, "Allocated", `The claim holds Server ${metadata.name}.`),
      error
        ? condition("ConfigServed", false, error.reason, error.message)
        : servedAt
          ? condition("ConfigServed", true, "Served", `The machine fetched its config at ${servedAt}.`)
          : condition("ConfigServed", false, "NotFetched", "No request for the config is on record."),
    ],
  };
}

export async function report({ kube }: Context, claim: ServerClaim, progress: Progress): Promise<void> {
  const observedGeneration = claim.metadata.generation;
  const wanted = progress.conditions.map((each) => ({ ...each, observedGeneration }));
  const conditions = setConditions(claim.status?.conditions, wanted).filter(
    ({ type }) => type !== "ImageCurrent" || wanted.some((each) => each.type === type),
  );
  await kube.updateStatus(serverClaims, claim, { ...progress, conditions, observedGeneration });
}
