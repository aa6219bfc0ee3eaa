import { environments, images, metalMachines, serverBindings, serverClaims, serverClasses, servers } from "@ingot/api";
import type { Kind, KubeObject, Server, ServerClass } from "@ingot/api";
import { ApiError, isNotFound, keyOf, type Ref } from "@ingot/kube";
import { type Claimant, environmentName, imageNameFor, ownerKindOf } from "@ingot/lifecycle";
import { type MachineEvent, Step } from "@ingot/proto";
import { readinessOf } from "../summary.ts";
import { bootEvidence, bootFaultIn, latestEvidence } from "./boot.ts";
import { censusOf, claimEvidence, fileFault, glanceAtClaim, matches, nodeFault } from "./claim.ts";
import { serverNameOf, testsFailedBy } from "./claim.ts";
import { glanceAt, serverEvidence } from "./server.ts";
import type { Diagnosis, Evidence } from "./types.ts";

/** What a diagnosis reads. It does without whatever is forbidden or down, and says so. */
export interface Sources {
  get<T extends KubeObject>(kind: Kind<T>, ref: Ref): Promise<T | undefined>;
  list<T extends KubeObject>(kind: Kind<T>): Promise<T[]>;
  timeline(server: Server): Promise<readonly MachineEvent[]>;
}

const claimsMentioned = 3;

/** One diagnosis's reads, and the gaps in them. */
class Inquiry {
  readonly #sources: Sources;
  readonly #gaps = new Set<string>();

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  get<T extends KubeObject>(kind: Kind<T>, ref: Ref): Promise<T | undefined> {
    return this.#unlessForbidden(kind, this.#sources.get(kind, ref));
  }

  list<T extends KubeObject>(kind: Kind<T>): Promise<T[] | undefined> {
    return this.#unlessForbidden(kind, this.#sources.list(kind));
  }

  async timeline(server: Server): Promise<readonly MachineEvent[]> {
    try {
      return await this.#sources.timeline(server);
    } catch (error) {
      this.#gaps.add(`The timeline, so a failed network boot would not show. ${(error as Error).message}`);
      return [];
    }
  }

  withGaps(diagnosis: Diagnosis): Diagnosis {
    return {
      ...diagnosis,
      evidence: [...diagnosis.evidence, ...[...this.#gaps].map((text) => ({ source: "Not read", text }))],
    };
  }

  async #unlessForbidden<T>({ plural }: Kind<KubeObject>, read: Promise<T>): Promise<T | undefined> {
    try {
      return await read;
    } catch (error) {
      if (error instanceof ApiError && error.code === 403) this.#gaps.add(`You may not read ${plural}.`);
      else if (!isNotFound(error)) throw error;
      return undefined;
    }
  }
}

const adding = (diagnosis: Diagnosis, evidence: Evidence[]): Diagnosis => ({
  ...diagnosis,
  evidence: [...diagnosis.evidence, ...evidence],
});

function classOf(inquiry: Inquiry, { spec }: Claimant): Promise<ServerClass | undefined> {
  const name = spec.serverClassRef?.name;
  return name ? inquiry.get(serverClasses, { name }) : Promise.resolve(undefined);
}

/** What is wrong with the Image or Environment that the claim gets on this server. */
async function systemFault(inquiry: Inquiry, claim: Claimant, server: Server): Promise<Diagnosis | undefined> {
  const serverClass = await classOf(inquiry, claim);
  const image = imageNameFor(claim, server, serverClass);
  const asked = "environmentRef" in claim.spec ? claim.spec.environmentRef?.name : undefined;
  const holder = image
    ? await inquiry.get(images, { name: image })
    : await inquiry.get(environments, { name: environmentName(asked, server, serverClass) });
  return holder && fileFault(holder);
}

/** The controller judges a claim's system for the server that it would get, and for none while there is none. */
async function candidateFor(inquiry: Inquiry, claim: Claimant): Promise<Server> {
  const [name, serverClass] = [claim.spec.serverRef?.name, await classOf(inquiry, claim)];
  const found = name
    ? await inquiry.get(servers, { name })
    : serverClass && (await inquiry.list(servers))?.find((each) => each.status?.isClean && matches(each, serverClass));
  return found ?? { ...claim, spec: { accepted: true }, status: undefined };
}

async function ofPendingClaim(inquiry: Inquiry, claim: Claimant): Promise<Diagnosis> {
  const diagnosis = { ...glanceAtClaim(claim), evidence: [claimEvidence(claim)] };
  if (diagnosis.step === "Download") {
    const fault = await systemFault(inquiry, claim, await candidateFor(inquiry, claim));
    return fault ? adding(fault, diagnosis.evidence) : diagnosis;
  }
  const name = claim.spec.serverRef?.name;
  const named = name ? await inquiry.get(servers, { name }) : undefined;
  if (named && diagnosis.reason === "ServerNotAvailable") {
    const machine = await ofMachine(inquiry, named);
    // How another's install is going is no answer for this claim.
    const isObstacle = !named.status?.owner && machine.standing !== "fine";
    return isObstacle ? adding(machine, diagnosis.evidence) : adding(diagnosis, serverEvidence(named));
  }
  if (diagnosis.reason !== "NoServerAvailable") return diagnosis;
  const [serverClass, all] = [await classOf(inquiry, claim), await inquiry.list(servers)];
  return serverClass && all ? adding(diagnosis, censusOf(serverClass, all)) : diagnosis;
}

async function ownerOf(inquiry: Inquiry, { metadata, status }: Server): Promise<Claimant | undefined> {
  const binding = status?.owner ? await inquiry.get(serverBindings, { name: metadata.name }) : undefined;
  const { namespace, name } = binding?.spec.metalMachineRef ?? {};
  if (!binding || !name) return undefined;
  const kind: Kind<Claimant> = ownerKindOf(binding) === "ServerClaim" ? serverClaims : metalMachines;
  return inquiry.get(kind, { namespace, name });
}

async function ofMachine(inquiry: Inquiry, server: Server): Promise<Diagnosis> {
  const events = await inquiry.timeline(server);
  const fault = bootFaultIn(events);
  const glance = glanceAt(server, fault);
  const isBootFault = fault && ["OfferNotFetched", "BootRefused"].includes(glance.reason);
  const evidence = isBootFault
    ? [...bootEvidence(events, fault), ...serverEvidence(server)]
    : [...serverEvidence(server), ...(glance.standing === "fine" ? [] : latestEvidence(events))];

  const owner = await ownerOf(inquiry, server);
  const awaitsFile = glance.step === "Network boot" && (!isBootFault || fault.step === Step.BOOT_REFUSED);
  const deeper =
    owner &&
    (glance.reason === "Installed"
      ? nodeFault(owner)
      : awaitsFile || glance.reason === "RetryingInstall"
        ? await systemFault(inquiry, owner, server)
        : undefined);
  return deeper ? adding(deeper, evidence) : { ...glance, evidence };
}

/** A free server is not stuck, but whoever asks about one wants to know why no claim takes it. */
async function withWaitingClaims(inquiry: Inquiry, server: Server, diagnosis: Diagnosis): Promise<Diagnosis> {
  const claims = [...((await inquiry.list(serverClaims)) ?? []), ...((await inquiry.list(metalMachines)) ?? [])];
  const waiting = claims.filter((claim) => !serverNameOf(claim) && glanceAtClaim(claim).standing === "stuck");
  const naming = waiting.find(({ spec }) => spec.serverRef?.name === server.metadata.name);
  if (naming && readinessOf(naming).reason !== "ServerNotAvailable") {
    return adding(await ofPendingClaim(inquiry, naming), diagnosis.evidence);
  }
  const evidence: Evidence[] = [];
  for (const claim of waiting.filter(({ spec }) => !spec.serverRef).slice(0, claimsMentioned)) {
    const serverClass = await classOf(inquiry, claim);
    if (!serverClass) continue;
    const failed = testsFailedBy(server, serverClass);
    const text =
      failed.length > 0
        ? `It waits for class ${serverClass.metadata.name}, and this server does not match ${failed.join(", or ")}.`
        : `It could take this server. ${readinessOf(claim).message}`;
    evidence.push({ source: `${claim.kind} ${keyOf(claim)} (${readinessOf(claim).reason})`, text });
  }
  return adding(diagnosis, evidence);
}

export async function diagnoseServer(sources: Sources, server: Server): Promise<Diagnosis> {
  const inquiry = new Inquiry(sources);
  const diagnosis = await ofMachine(inquiry, server);
  const isFree = diagnosis.standing === "fine" && server.status?.phase === "Available";
  return inquiry.withGaps(isFree ? await withWaitingClaims(inquiry, server, diagnosis) : diagnosis);
}

export async function diagnoseClaim(sources: Sources, claim: Claimant): Promise<Diagnosis> {
  const inquiry = new Inquiry(sources);
  const name = serverNameOf(claim);
  if (!name) return inquiry.withGaps(await ofPendingClaim(inquiry, claim));
  const server = await inquiry.get(servers, { name });
  return inquiry.withGaps(
    server ? await ofMachine(inquiry, server) : { ...glanceAtClaim(claim), evidence: [claimEvidence(claim)] },
  );
}
