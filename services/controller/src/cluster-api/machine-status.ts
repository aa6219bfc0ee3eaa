import { metalMachines, type MetalMachine } from "@ingot/api";
import { type Client, condition, setConditions, type WantedCondition } from "@ingot/kube";
import { type Machine, staticAddressOf } from "@ingot/lifecycle";
import type { Obstacle } from "../claims/kind.ts";
import { allocated } from "../claims/status.ts";
import { notPaused } from "./core.ts";

type Status = NonNullable<MetalMachine["status"]>;
type Progress = Omit<Status, "conditions"> & { conditions: WantedCondition[] };

/** `ready` is left alone: Cluster API takes it to mean that provisioning was done once, not that all is well. */
export function waiting({ reason, message }: Obstacle): Progress {
  return {
    conditions: [condition("Ready", false, reason, message), condition("Allocated", false, reason, message), notPaused],
  };
}

/** What Talos reports over SideroLink, else the static address, else what the agent saw. */
function addressesOf({ server, binding }: Machine): Status["addresses"] {
  const { addresses: reported = [], hostname } = binding?.spec ?? {};
  const given = staticAddressOf(server);
  const expected = given ? [given] : (server.status?.addresses ?? []).map(({ address }) => address);
  const ips = reported.length > 0 ? reported : expected;
  const addresses = [
    ...ips.map((address) => ({ type: "InternalIP" as const, address })),
    ...(hostname ? [{ type: "Hostname" as const, address: hostname }] : []),
  ];
  return addresses.length > 0 ? addresses : undefined;
}

export function holding(machine: Machine, providerSet: WantedCondition | undefined): Progress {
  const own = [...allocated(machine).conditions, ...(providerSet ? [providerSet] : []), notPaused];
  const mirrored = (machine.binding?.status?.conditions ?? [])
    .filter(({ type }) => !own.some((each) => each.type === type))
    .map(({ type, status, severity, reason, message }) => ({ type, status, severity, reason, message }));
  return {
    ready: true,
    initialization: { provisioned: true },
    addresses: addressesOf(machine),
    conditions: [...own, ...mirrored],
  };
}

export async function report(kube: Client, object: MetalMachine, progress: Progress): Promise<void> {
  const observedGeneration = object.metadata.generation;
  const wanted = progress.conditions.map((each) => ({ ...each, observedGeneration }));
  const conditions = setConditions(object.status?.conditions, wanted);
  await kube.updateStatus(metalMachines, object, { ...progress, conditions });
}
