import { metalMachines, serverClaims, type Condition, type MetalMachine, type ServerBinding } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import {
  allocationOf,
  assess,
  explain,
  hasPowerControl,
  isHandedOut,
  ownerOf,
  recordAdoption,
  recordsOf,
} from "@ingot/lifecycle";
import { revokePermissions, type Choice, type Machine, type RecordChange } from "@ingot/lifecycle";

/** What the take-over means for one server. */
export interface Fate {
  state: string;
  outcome: string;
  /** Empty if the records are right already. */
  records: RecordChange;
  /** For the MetalMachine's allocation annotation. */
  choice?: Choice;
}

/** Ingot's own bindings name the Server's UID. */
const isSideros = ({ spec }: ServerBinding): boolean =>
  spec.serverUID === undefined && spec.metalMachineRef.kind !== serverClaims.kind;

/** Sidero writes no phase, and its CRD would drop one. */
const isKnownToIngot = ({ server }: Machine): boolean => server.status?.phase !== undefined;

function holds(conditions: Condition[] | undefined, type: string): boolean {
  return findCondition(conditions, type)?.status === "True";
}

/** Where SideroLink never worked, only the Node that Sidero found tells of the install. */
function sawInstalled({ server, binding }: Machine, owner: MetalMachine | undefined): boolean {
  return (
    holds(server.status?.conditions, "PXEBooted") ||
    holds(binding?.status?.conditions, "TalosInstalled") ||
    holds(owner?.status?.conditions, "ProviderSet")
  );
}

function asItIs(machine: Machine): Fate {
  const { phase, message } = explain(machine);
  return { state: `${phase}, under Ingot`, outcome: `No change. ${message}`, records: {} };
}

function outcomeInUse(machine: Machine, owner: MetalMachine | undefined, installed: boolean): string {
  const { accepted, pxeBootAlways } = machine.server.spec;
  if (!owner) return "Its MetalMachine is gone. It keeps its disks, stays on, and is not handed out.";
  if (owner.metadata.deletionTimestamp) return "WILL BE WIPED once Ingot runs: its MetalMachine is being deleted.";
  if (!accepted) return "Keeps running, and is held until it is accepted, which wipes nothing.";
  const start = hasPowerControl(machine.server) ? " If it is off, it is switched on." : "";
  if (!installed)
    return `Its install goes on: it boots its Environment and gets its config. It is never restarted.${start}`;
  return `Keeps running, and boots ${pxeBootAlways ? "its Environment, as always" : "from disk"}.${start}`;
}

function fateInUse(machine: Machine, binding: ServerBinding, named: MetalMachine | undefined, now: Date): Fate {
  const { server } = machine;
  const { holder, installed: marked, wipe } = recordsOf(server);
  const key = ownerOf(binding);
  const recorded = isHandedOut(machine);
  // Records that Ingot holds to be true are not overruled. Those from before Sidero last ran are.
  if (isKnownToIngot(machine) && (recorded ? wipe : holder && holder.owner !== key)) return asItIs(machine);

  const isOwner =
    named?.metadata.uid === binding.spec.metalMachineRef.uid || named?.spec.serverRef?.name === server.metadata.name;
  const owner = isOwner ? named : undefined;
  const installed = sawInstalled(machine, owner) || (holder?.owner === key && marked !== undefined);
  const allocation = allocationOf(binding);
  const adoption = {
    uid: server.metadata.uid,
    owner: key,
    kind: metalMachines.kind,
    allocation,
    installed,
    tokenless: true,
  };
  return {
    state: `${installed ? "In use" : "Installing"} for ${key}`,
    outcome: outcomeInUse(machine, owner, installed),
    records: recorded && holder?.tokenless && !wipe ? {} : recordAdoption(adoption, now),
    choice: owner && { server: server.metadata.name, allocation },
  };
}

function fateWhenFree(machine: Machine): Omit<Fate, "records"> {
  const { server } = machine;
  const { holder } = recordsOf(server);
  if (holder) {
    return { state: "Held", outcome: `Keeps its power and disks: it may still hold the data of ${holder.owner}.` };
  }
  if (!server.spec.accepted) return { state: "Unaccepted", outcome: "Only looked at. Accepting it later wipes it." };
  const start = hasPowerControl(server)
    ? "Switched on if it is off, and inspected"
    : "Inspected at its next network boot";
  return server.status?.isClean
    ? { state: "Clean", outcome: `${start}. If its disks are blank, it is wiped again and available; if not, held.` }
    : { state: "Dirty", outcome: `${start}. If it holds data, it is held, and NOT wiped until you ask.` };
}

/** `owner` is the MetalMachine of the name that the binding gives, if there is one. */
export function fateOf(machine: Machine, owner: MetalMachine | undefined, now: Date): Fate {
  const { server, binding } = machine;
  if (binding) return isSideros(binding) ? fateInUse(machine, binding, owner, now) : asItIs(machine);
  if (server.metadata.deletionTimestamp) {
    return { state: "Being deleted", outcome: "The Server goes. The machine is left as it is.", records: {} };
  }
  if (isKnownToIngot(machine) && assess(machine).state !== "unverified") return asItIs(machine);
  // These are from an earlier time under Ingot, and Sidero may have used the machine since.
  const { clean, wipe, discovered } = recordsOf(server);
  const isStale = !isKnownToIngot(machine) && (clean ?? wipe ?? (server.spec.accepted ? discovered : undefined));
  return { ...fateWhenFree(machine), records: isStale ? revokePermissions : {} };
}
