import type { Server } from "@ingot/api";
import { messageOf } from "@ingot/kube";
import { macsOf } from "@ingot/lifecycle";
import { bootFaultIn, type Glance, glanceAt, isDueToBoot } from "@ingot/operations";
import type { MachineEvent } from "@ingot/proto";
import type { Nats } from "../nats.ts";

const timelinesRead = 50;

const sinceOf = ({ status }: Server): string => status?.phaseSince ?? "";

/** How servers stand. Only its timeline shows a machine's failed network boot, so some of those are read too. */
export class Glances {
  readonly #nats: Nats;
  #faults = new Map<string, MachineEvent | undefined>();
  /** What the last `refresh` could not look at. */
  gap: string | undefined;

  constructor(nats: Nats) {
    this.#nats = nats;
  }

  at(server: Server): Glance {
    return glanceAt(server, this.#faults.get(server.metadata.name));
  }

  /** Reads the timelines of those that have been due to boot for longest. A settled fleet needs no NATS. */
  async refresh(servers: readonly Server[]): Promise<void> {
    const due = servers.filter(isDueToBoot).sort((a, b) => sinceOf(a).localeCompare(sinceOf(b)));
    const faults = new Map<string, MachineEvent | undefined>();
    this.gap =
      due.length > timelinesRead
        ? `Only ${timelinesRead} of the ${due.length} that are due to boot were looked at.`
        : undefined;
    try {
      for (const server of due.slice(0, timelinesRead)) {
        const { name } = server.metadata;
        faults.set(name, bootFaultIn(await (await this.#nats.timeline()).read({ server: name, macs: macsOf(server) })));
      }
    } catch (error) {
      this.gap = messageOf(error);
    }
    this.#faults = faults;
  }
}
