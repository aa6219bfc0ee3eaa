import { annotations, type KubeObject, type MetalMachine, type ServerClaim } from "@ingot/api";
import { z } from "zod";
import { isActing } from "./actions.ts";
import { explain } from "./explain.ts";
import { recordsOf, type Holder } from "./records.ts";
import { assess, isHandedOut, isPaused, ownerKindOf, ownerOf, type Machine } from "./situation.ts";

/** Why a server cannot be given out, whether it was asked for by name or drawn from a class. Undefined if it can. */
export function whyNotAllocatable(machine: Machine): string | undefined {
  const { server, binding } = machine;
  if (binding) return `It is allocated to ${ownerOf(binding)}.`;
  if (server.metadata.deletionTimestamp) return "It is being deleted.";
  if (server.metadata.annotations?.[annotations.wipe] !== undefined) return "A wipe was asked for.";
  if (isActing(server)) return "An operator's action is under way.";
  const situation = assess(machine);
  const { ready, message } = explain(machine);
  return situation.state === "clean" && ready && !server.spec.cordoned ? undefined : message;
}

/** Why an owner in this namespace may not have a server that another could. Undefined if it may. */
export function whyNotFor({ server }: Machine, namespace: string | undefined): string | undefined {
  const { kept } = recordsOf(server);
  if (!kept || kept.namespace === namespace) return undefined;
  return "Its last wipe kept a disk with the data of another namespace. Have that disk wiped to free it for all.";
}

/** What can ask for a server. The rules call either a claim. */
export type Claimant = ServerClaim | MetalMachine;

const choice = z.looseObject({
  server: z.string(),
  allocation: z.string(),
  /** It named its server as well as a class, so the class does not apply. */
  named: z.boolean().optional(),
  /** As in the holder's record. A Node keeps the providerID and the label that it got under that name. */
  replaces: z.string().optional(),
});

/**
 * The server that the allocator picked for a claim. It is written on the claim before the binding is made, so no
 * claim gets two, and it is how a restored copy of the claim proves that a server is its own.
 */
export type Choice = z.infer<typeof choice>;

export const choiceAnnotation = "records.ingot.dev/allocation";

/** On a MetalMachine: its UID when it was last known to be the server's true owner. In a copy it is another object's. */
export const ownedAnnotation = "records.ingot.dev/owned";

export function choiceOf({ metadata }: Claimant): Choice | undefined {
  try {
    return choice.parse(JSON.parse(metadata.annotations?.[choiceAnnotation] ?? ""));
  } catch {
    return undefined;
  }
}

export const claimKey = ({ metadata }: Claimant): string => `${metadata.namespace ?? ""}/${metadata.name}`;

export const ownerKindIn = ({ kind, tokenless }: Holder): string =>
  kind ?? (tokenless ? "MetalMachine" : "ServerClaim");

/** Whether the server holds this claim's data. The name and kind count too, since anyone can copy an annotation. */
export function holdsDataOf(machine: Machine, claim: Claimant): boolean {
  const { server, binding } = machine;
  const { holder } = recordsOf(server);
  if (!holder || holder.allocation !== choiceOf(claim)?.allocation || holder.owner !== claimKey(claim)) return false;
  return claim.kind === (!holder.kind && binding && isHandedOut(machine) ? ownerKindOf(binding) : ownerKindIn(holder));
}

/** How a new claim gets a released server back: it has the old one's kind and name, and asks for the same. */
export function choiceToTakeBack({ server, binding }: Machine, claim: Claimant): Choice | undefined {
  const { holder, released, wipe } = recordsOf(server);
  const { name, deletionTimestamp } = server.metadata;
  if (!holder || !released || wipe || binding || deletionTimestamp) return undefined;
  if (holder.owner !== claimKey(claim) || claim.kind !== ownerKindIn(holder)) return undefined;
  const { allocation, replaces } = holder;
  const [asked, className] = [claim.spec.serverRef?.name, claim.spec.serverClassRef?.name];
  const isSame = asked ? asked === name || asked === replaces : className === released.serverClass;
  const named = className !== released.serverClass || undefined;
  return isSame ? { server: name, allocation, named, replaces } : undefined;
}

/** What else was going on when a claim was deleted, by uncached reads. */
export interface Deletion {
  namespaceDeleted: boolean;
  crdDeleted: boolean;
}

/** Why deleting the claim was no deliberate release of its server. Undefined if it was one. */
export function whyNotReleased(claim: KubeObject, { namespaceDeleted, crdDeleted }: Deletion): string | undefined {
  if (annotations.deletedForMove in (claim.metadata.annotations ?? {})) return "it was moved to another cluster";
  if (isPaused(claim)) return "it was paused";
  if (namespaceDeleted) return "its namespace was deleted";
  if (crdDeleted) return "its CRD was deleted";
  return undefined;
}

export const providerIdOf = (server: string): string => `sidero://${server}`;
export const serverInProviderId = (id: string): string | undefined => /^sidero:\/\/(.+)$/.exec(id)?.[1];

/** The server that a MetalMachine has been running on, by its own spec, which outlives every record. */
export function runsOn(claim: Claimant): string | undefined {
  const { spec } = claim;
  if (!("providerID" in spec) || !spec.providerID) return undefined;
  const named = serverInProviderId(spec.providerID) ?? spec.serverRef?.name;
  const choice = choiceOf(claim);
  return choice?.replaces !== undefined && choice.replaces === named ? choice.server : named;
}
