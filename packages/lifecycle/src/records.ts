import {
  actionNames,
  actionStates,
  annotations,
  attestationPolicy,
  claimedNetwork,
  diskSelector,
  imageChoice,
  releasePolicy,
  wipeCause,
  wipedDisk,
  wipePolicy,
  type Server,
} from "@ingot/api";
import { z } from "zod";
import { sparing, wipePlan } from "./wipe-plan-record.ts";

// Records live in a Server's annotations, because status is lost in a move or a restore. `server` is the UID
// of the Server that a record was written on. Loose objects keep the fields that a newer release adds.
const server = z.string();
const time = z.iso.datetime();

// Several classes' disks to keep may add up to more than one may list.
const classWipePolicy = wipePolicy.extend({ keep: z.array(diskSelector).optional() });

const install = z.looseObject({
  ...imageChoice.shape,
  id: z.string(),
  maxAttempts: z.number(),
  /** The code of the reimage that this is. Only such an install may write over data. */
  request: z.string().optional(),
  /** The machine is running something other than the agent. */
  restartFirst: z.boolean().optional(),
  /** The disk is complete, and may be running. */
  writtenAt: time.optional(),
});

const schemas = {
  /** The agent ran on the machine while it was unaccepted, so accepting it is a cause to wipe. Used up by that wipe. */
  discovered: z.looseObject({ server }),
  /** What the agent last saw on the disks, when it mattered. No `found` means blank. */
  inspection: z.looseObject({ server, found: z.string().optional() }),
  /** Whose data may be on the disks. Written before a hand-out, and cleared only by the verified report of a wipe. */
  holder: z.looseObject({
    server,
    allocation: z.string(),
    /** namespace/name */
    owner: z.string(),
    /** The owner's kind, if it is not ServerClaim. */
    kind: z.string().optional(),
    /** How many disks were wiped or kept by selector before the hand-out. */
    disks: z.number(),
    /** How many of those were on USB. */
    usbDisks: z.number().optional(),
    /** When the machine was last told to start. */
    since: time,
    restarts: z.number(),
    /** Set when the controller stops waiting for the machine to boot from the network. */
    boot: z.enum(["seen", "unknown", "failed"]).optional(),
    /** The static address that the system has. It is kept here, so that it outlives the binding and the Subnet. */
    network: claimedNetwork.loose().optional(),
    /** Sidero installed the system, so it has no token to show for its config or its tunnel. */
    tokenless: z.boolean().optional(),
    /** The machine was running already when it was given to its owner. */
    adopted: z.boolean().optional(),
    /** The Server that the allocation began on, if it has moved to this one with the disks. */
    replaces: z.string().optional(),
    /** Ingot only observes, so the wait for the machine to boot is not running. */
    suspended: z.boolean().optional(),
    /** The warm agent that the server was handed out with, as the digest of its id. */
    agent: z.string().optional(),
    /** The agent writes this Image, and no Environment is booted. */
    install: install
      .extend({
        /** What a reimage replaces. The holder goes back to it if the reimage ends before a disk is written. */
        previous: z.looseObject({ install: install.optional(), installed: z.boolean() }).optional(),
      })
      .optional(),
    /** Why the last reimage was called off. */
    reimageFault: z.string().optional(),
  }),
  /** The agent's latest try at the holder's install. */
  installing: z.looseObject({
    order: z.string(),
    /** A digest of the Image, the hints and the disks to keep. A try under other terms is void. */
    terms: z.string(),
    run: z.string(),
    number: z.number(),
    failures: z.number(),
    /** The holder's restarts when this try began. */
    restarts: z.number(),
    aliveAt: time,
    /** The root disk, for people. */
    disk: z.string().optional(),
    /** The same, as `touched` would name it. */
    root: z.string().optional(),
    /** The disks that tries at this install found blank and began on, and so may have left unfinished. */
    touched: z.array(z.string()),
    progress: z.string().optional(),
    /** After a final one, no other try is made under these terms. */
    failure: z.looseObject({ reason: z.string(), message: z.string(), final: z.boolean() }).optional(),
    /** The disk was about to become bootable, and so may be running although no report says that it is complete. */
    sealing: z.boolean().optional(),
  }),
  /** The holder's system is on the disks. */
  installed: z.looseObject({ allocation: z.string() }),
  /** An operator reopened the installed holder's config. `until` is removed when it closes again. */
  reopened: z.looseObject({ server, allocation: z.string(), id: z.string(), until: time.optional() }),
  /** What the holder's classes say about its release and wipe, by class. It outlives them. */
  terms: z.looseObject({
    allocation: z.string(),
    classes: z.record(
      z.string(),
      z.object({ wipePolicy: wipePolicy.optional(), releasePolicy: releasePolicy.optional() }),
    ),
  }),
  /** The holder's claim was deleted deliberately, and the wipe has to wait. */
  released: z.looseObject({
    server,
    allocation: z.string(),
    at: time,
    /** The UID of the claim that was deleted. */
    claim: z.string(),
    /** The class that it drew from, if it did. */
    serverClass: z.string().optional(),
    /** Only the hourly limit is in the way. */
    limited: z.boolean().optional(),
  }),
  /** When wipes were ordered for a release under the hourly limit, so that a new leader goes on counting. */
  limitedWipes: z.looseObject({ times: z.array(time) }),
  /** Before it was ever wiped, the machine turned up with a disk that these Servers list. */
  movedDisks: z.looseObject({ from: z.array(z.string()) }),
  /** The cause without which no disk is written. */
  wipe: z.looseObject({
    server,
    id: z.string(),
    cause: wipeCause,
    /** The holder's allocation when it was ordered, or empty. An old order must not outlive the next hand-out. */
    allocation: z.string(),
    /** When it was ordered or resumed, or the machine last restarted for it. */
    since: time,
    /** The machine is running something other than the agent. */
    restartFirst: z.boolean(),
    restarts: z.number(),
    maxAttempts: z.number(),
    /** The Server is paused or unaccepted, or Ingot only observes, so the time-out is not running. */
    suspended: z.boolean().optional(),
    /** When the time-out passed on a machine that Ingot cannot or may not restart. */
    overdueAt: time.optional(),
    /** Why the controller gave up. */
    quarantine: z.string().optional(),
    /** What the machine's classes asked for, taken together. */
    policy: classWipePolicy.optional(),
    /** No agent has told of the machine yet, so it is not known which classes it is in. */
    awaitsInventory: z.boolean().optional(),
  }),
  /** The agent's latest try at the wipe. */
  attempt: z.looseObject({
    order: z.string(),
    run: z.string(),
    number: z.number(),
    /** The order's restarts when this try began. */
    restarts: z.number(),
    aliveAt: time,
    failures: z.number(),
    /** How many earlier tries a change of policy stopped. */
    stops: z.number().optional(),
    plan: wipePlan.optional(),
    /** How far the disks were at `aliveAt`, for people. */
    progress: z.string().optional(),
    failure: z
      .looseObject({
        summary: z.string(),
        disks: z.array(wipedDisk),
        /** The try was not allowed to begin, and no other is until this has changed. */
        refused: z.enum(["policy", "agent"]).optional(),
      })
      .optional(),
    /** What Sidero's stock agent was told, if the try is its. */
    stock: z.looseObject({ quick: z.boolean(), setUpBmc: z.boolean() }).optional(),
  }),
  /** Every disk in scope was wiped and read back. */
  clean: z.looseObject({
    server,
    order: z.string(),
    run: z.string(),
    cause: wipeCause,
    time,
    disks: z.array(wipedDisk),
    /** Which disks the wipe was to leave alone, unless those were just the ones on USB. */
    spared: sparing.optional(),
    /** Sidero's stock agent reported the wipe, so nothing was read back. */
    stock: z.boolean().optional(),
    /** That agent is still setting up the BMC, so the machine does not come to rest before this. */
    bmcUntil: time.optional(),
  }),
  /** A class keeps the machine waiting in the agent. It lapses with the clean mark that `order` names. */
  warm: z.looseObject({
    order: z.string(),
    id: z.string(),
    class: z.string(),
    /** The agent that has answered for a binding. */
    present: z.looseObject({ allocation: z.string(), agent: z.string() }).optional(),
  }),
  /** A wipe left disks alone that may hold the data of an owner in this namespace. No other gets the server. */
  kept: z.looseObject({ namespace: z.string() }),
  /** The clean machine was found powered on, or an operator asked for that. A later inspection settles it. */
  doubt: z.looseObject({
    id: z.string(),
    asked: z.boolean().optional(),
    /** It was warm, and did not answer when it was claimed. */
    silent: z.boolean().optional(),
  }),
  /** The latest action that an operator asked for and was granted. */
  action: z.looseObject({
    server,
    id: z.string(),
    name: z.enum(actionNames),
    state: z.enum(actionStates),
    time,
    message: z.string().optional(),
    /** The wipe, allocation or clean mark under which it was granted. */
    period: z.string(),
    /** The agent carries it out, not the BMC. */
    byAgent: z.boolean().optional(),
    /** The purpose of a restart that was done before it, and so is not to be asked for again after it. */
    afterCycle: z.string().optional(),
    /** The machine was being kept off already, and still is if this fails. */
    wasHeldOff: z.boolean().optional(),
  }),
  /** An action that was refused since. */
  refusal: z.looseObject({ server, name: z.string(), time, message: z.string() }),
  /** What the machine's classes ask it to prove. `owners` is what its owner asked, kept for the wipe that follows. */
  attestation: z.looseObject({ policies: z.array(attestationPolicy), owners: z.array(attestationPolicy).optional() }),
  /** The last proof that was accepted, and the terms that it met. */
  proof: z.looseObject({ server, nonce: z.string(), time, terms: z.string().optional() }),
  /** The last proof, join or certificate that was refused, and the period that stood then. */
  denial: z.looseObject({
    reason: z.string(),
    message: z.string(),
    time,
    period: z.string().optional(),
    /** For a refused proof: the one that had last been accepted. */
    after: z.string().optional(),
  }),
  /** An operator switched the machine, and Ingot does not switch it back during this period. */
  powerHold: z.looseObject({ period: z.string(), power: z.enum(["on", "off"]) }),
};

type Name = keyof typeof schemas;

export type Records = { [N in Name]?: z.infer<(typeof schemas)[N]> };
export type Holder = NonNullable<Records["holder"]>;
export type WipeOrder = NonNullable<Records["wipe"]>;
export type Attempt = NonNullable<Records["attempt"]>;
export type Release = NonNullable<Records["released"]>;
export type Terms = NonNullable<Records["terms"]>["classes"];
export type Action = NonNullable<Records["action"]>;
export type Install = NonNullable<Holder["install"]>;
export type InstallAttempt = NonNullable<Records["installing"]>;
export type Warmth = NonNullable<Records["warm"]>;
export type CleanMark = NonNullable<Records["clean"]>;

/** Records to write, or with null to remove. The requests are the operator's annotations, which are used up. */
export type RecordChange = { [N in Name]?: Records[N] | null } & {
  wipeRequest?: null;
  reopenRequest?: null;
  actionRequest?: null;
};

const annotationOf = (name: string): string => `records.ingot.dev/${name}`;

export function annotationsFor(all: RecordChange): Record<string, string | null> {
  const { wipeRequest, reopenRequest, actionRequest, ...change } = all;
  const entries = Object.entries(change).map(([name, record]): [string, string | null] => [
    annotationOf(name),
    record ? JSON.stringify(record) : null,
  ]);
  return {
    ...Object.fromEntries(entries),
    ...(wipeRequest === null && { [annotations.wipe]: null }),
    ...(reopenRequest === null && { [annotations.reopenConfig]: null }),
    ...(actionRequest === null && { [annotations.action]: null, [annotations.override]: null }),
  };
}

/** The record; undefined if it is absent; null if it is there but unreadable. */
function stored<N extends Name>(object: Server, name: N): Records[N] | null {
  const text = object.metadata.annotations?.[annotationOf(name)];
  if (text === undefined) return undefined;
  try {
    return schemas[name].parse(JSON.parse(text)) as Records[N];
  } catch {
    return null;
  }
}

const unknownHolder: Holder = {
  server: "",
  allocation: "unknown",
  owner: "an unknown owner",
  disks: 0,
  since: new Date(0).toISOString(),
  restarts: 0,
};

// Whatever allows a wipe or a hand-out counts only on the object that it was written on, and only if it can be
// read. Whatever warns of data counts in a copy too, and even when it is damaged.
function read(object: Server): Records {
  const own = <R extends { server: string }>(record: R | null | undefined): R | undefined =>
    record?.server === object.metadata.uid ? record : undefined;

  const storedHolder = stored(object, "holder");
  const holder = storedHolder === null ? unknownHolder : storedHolder;
  const installed = stored(object, "installed");
  const inspection = stored(object, "inspection");
  const doubt = stored(object, "doubt");
  const kept = stored(object, "kept");
  const order = own(stored(object, "wipe"));
  const wipe = order?.allocation === (holder?.allocation ?? "") ? order : undefined;
  const attempt = stored(object, "attempt");
  const holders = <R extends { allocation: string }>(record: R | null | undefined): R | undefined =>
    record && record.allocation === holder?.allocation ? record : undefined;
  const attestation = stored(object, "attestation");
  const movedDisks = stored(object, "movedDisks");
  const clean = holder || wipe ? undefined : own(stored(object, "clean"));
  const [installing, warm] = [stored(object, "installing"), stored(object, "warm")];
  return {
    discovered: own(stored(object, "discovered")),
    inspection: inspection?.found === undefined ? own(inspection) : inspection,
    holder,
    installed:
      holder && (installed === null || installed?.allocation === holder.allocation)
        ? { allocation: holder.allocation }
        : undefined,
    reopened: holders(own(stored(object, "reopened"))),
    terms: holders(stored(object, "terms")),
    released: holders(own(stored(object, "released"))),
    limitedWipes: stored(object, "limitedWipes") ?? undefined,
    movedDisks: movedDisks === null ? { from: [] } : movedDisks,
    action: own(stored(object, "action")),
    refusal: own(stored(object, "refusal")),
    powerHold: stored(object, "powerHold") ?? undefined,
    attestation: attestation === null ? { policies: [{ verifier: "tpm" }, { verifier: "machineKey" }] } : attestation,
    proof: own(stored(object, "proof")),
    denial: stored(object, "denial") ?? undefined,
    wipe,
    attempt: wipe && attempt?.order === wipe.id ? attempt : undefined,
    clean,
    warm: warm && warm.order === clean?.order ? warm : undefined,
    installing: installing && installing.order === holder?.install?.id ? installing : undefined,
    kept: kept === null ? { namespace: "an unknown namespace" } : kept,
    doubt: doubt === null ? { id: "unreadable" } : doubt,
  };
}

const parsed = new WeakMap<Server, Records>();

/** The records that count for this very object. */
export function recordsOf(object: Server): Records {
  let records = parsed.get(object);
  if (!records) parsed.set(object, (records = read(object)));
  return records;
}
