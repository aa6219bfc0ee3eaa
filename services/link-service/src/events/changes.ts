import type { Condition, ServerBinding } from "@ingot/api";
import { sameJson, setConditions, type Swap } from "@ingot/kube";
import { allocationOf, finishInstall, type RecordChange } from "@ingot/lifecycle";
import type { Bound } from "../nodes.ts";
import { installed, type Meaning } from "./interpret.ts";

/** Each is there only if it differs from what is stored. */
export interface Changes {
  records?: RecordChange;
  spec?: Swap<ServerBinding>["spec"];
  conditions?: Condition[];
}

export function changesFor(machine: Bound, { conditions: wanted = [], network }: Meaning): Changes {
  const { server, binding } = machine;
  const changes: Changes = {};

  if (wanted.some(({ type, status }) => type === installed && status === "True")) {
    const records = finishInstall(machine, { uid: server.metadata.uid, allocation: allocationOf(binding) }) ?? {};
    if (Object.keys(records).length > 0) changes.records = records;
  }
  const conditions = setConditions(binding.status?.conditions, wanted);
  if (!sameJson(conditions, binding.status?.conditions ?? [])) changes.conditions = conditions;

  const { hostname = "", addresses = [] } = binding.spec;
  if (network && !sameJson(network, { hostname, addresses })) {
    changes.spec = {
      hostname: network.hostname || null,
      addresses: network.addresses.length > 0 ? network.addresses : null,
    };
  }
  return changes;
}
