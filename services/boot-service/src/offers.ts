import { type MachineEvent, Step } from "@ingot/proto";

/** How far a machine got: its firmware was offered iPXE, or it has iPXE and has yet to ask what to boot. */
type Stage = "program" | "script";

export interface Offer {
  mac: string;
  uuid: string;
  stage: Stage;
  /** By the wall clock, to compare with the timeline. */
  offeredAt: number;
  dueAt: number;
}

export const offerOutcomes = ["fetched", "program-not-fetched", "script-not-fetched", "unconfirmed"] as const;

type OfferOutcome = (typeof offerOutcomes)[number];

/**
 * The boots that were offered, and for which no request to /ipxe has reached this replica. They go by MAC, since a
 * machine has no address yet when it is offered one. Repeats and iPXE's own DHCP round belong to the same boot.
 */
export class OpenOffers {
  /** Soonest due first. */
  readonly #offers = new Map<string, Offer>();
  readonly #timeoutMs: number;
  readonly #capacity: number;

  constructor(timeoutMs: number, capacity = 10_000) {
    this.#timeoutMs = timeoutMs;
    this.#capacity = capacity;
  }

  /** False if there is no room for it. A repeat buys no time, or a machine that asks for ever would never be due. */
  open({ mac, uuid, stage }: Pick<Offer, "mac" | "uuid" | "stage">, now = performance.now()): boolean {
    const known = this.#offers.get(mac);
    if (known) {
      // Some firmware sends no UUID. iPXE does, and only that leads to the Server's timeline.
      known.uuid ||= uuid;
      if (stage === "script") this.programLoaded(mac, now);
      return true;
    }
    if (this.#offers.size >= this.#capacity) return false;
    this.#offers.set(mac, { mac, uuid, stage, offeredAt: Date.now(), dueAt: now + this.#timeoutMs });
    return true;
  }

  programLoaded(mac: string, now = performance.now()): void {
    const offer = this.#offers.get(mac);
    if (offer?.stage !== "program") return;
    this.#offers.delete(mac);
    this.#offers.set(mac, { ...offer, stage: "script", dueAt: now + this.#timeoutMs });
  }

  /** Whether one was open. */
  close(mac: string): boolean {
    return this.#offers.delete(mac);
  }

  takeDue(now = performance.now()): Offer | undefined {
    const [first] = this.#offers.values();
    if (!first || first.dueAt > now) return undefined;
    this.#offers.delete(first.mac);
    return first;
  }
}

const answers: readonly Step[] = [Step.BOOTING_AGENT, Step.BOOTING_ENVIRONMENT, Step.BOOTING_DISK, Step.BOOT_REFUSED];

/** Firmware goes on to its next NIC when one fails, and a machine that has booted from that one is not stuck. */
export const bootedAnyway = (events: readonly Pick<MachineEvent, "step">[]): boolean =>
  events.some(({ step }) => answers.includes(step));

/**
 * Judges an overdue offer by the machine's timeline since, which also has what it asked of other replicas.
 * Silence proves nothing unless the offer itself is there. Undefined if another replica has already reported it.
 */
export function judge(stage: Stage, events: readonly Pick<MachineEvent, "step">[]): OfferOutcome | undefined {
  const steps = events.map(({ step }) => step);
  // In any order: two replicas stamp these, and the answer can carry the earlier time.
  if (bootedAnyway(events)) return "fetched";
  const offered = steps.findIndex((step) => step === Step.DHCP_OFFERED || step === Step.PXE_ACKNOWLEDGED);
  if (offered < 0) return "unconfirmed";
  const since = steps.slice(offered);
  if (since.includes(Step.OFFER_NOT_FETCHED)) return undefined;
  return since.includes(Step.BOOT_FILE_SENT) ? "script-not-fetched" : `${stage}-not-fetched`;
}
