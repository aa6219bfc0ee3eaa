import koffi from "koffi";
import * as c from "./libc.ts";
import type { Peer, UdpOptions } from "./listener.ts";
import { MessageBatch } from "./message-batch.ts";
import { dropsOf } from "./socket-options.ts";

/** Also the most that one turn of the event loop handles, so that a flood starves nothing else. */
const MESSAGES_PER_CALL = 64;
/** The most that one turn reads ahead. It is several times what a receive buffer of the usual size holds. */
const CALLS_PER_TURN = 32;
/** What keeping a datagram costs beyond its bytes. */
const OVERHEAD_BYTES = 256;

/** Every socket reads into this, and copies out at once. */
const batch = new MessageBatch(MESSAGES_PER_CALL);

type InboxOptions = Pick<UdpOptions, "backlogBytes" | "onOverflow" | "onError"> & { device?: string };

interface Arrivals {
  datagrams: { data: Buffer; from: Peer }[];
  bytes: number;
}

/** Reads a socket in batches, and ahead of their handling, which takes much longer. */
export class Inbox {
  readonly #fd: number;
  readonly #options: InboxOptions;
  /** Oldest first. */
  readonly #backlog: Arrivals[] = [];
  #bytes = 0;
  #drops = 0;

  constructor(fd: number, options: InboxOptions) {
    [this.#fd, this.#options] = [fd, options];
  }

  get isEmpty(): boolean {
    return this.#backlog.length === 0;
  }

  /** The datagrams for one turn. */
  take(): Arrivals["datagrams"] {
    const { backlogBytes = 0 } = this.#options;
    let fullCalls = 0;
    while (fullCalls < CALLS_PER_TURN && this.#bytes <= backlogBytes && this.#read()) fullCalls++;
    if (fullCalls > 0) this.#reportOverflow();
    const oldest = this.#backlog.shift();
    this.#bytes -= oldest?.bytes ?? 0;
    return oldest?.datagrams ?? [];
  }

  /** Whether more may be waiting. */
  #read(): boolean {
    const { device } = this.#options;
    const count = c.libc.recvmmsg(this.#fd, batch.pointerTo(0), MESSAGES_PER_CALL, 0, null);
    if (count < 0 && koffi.errno() !== c.EAGAIN) this.#options.onError(c.systemError("recvmmsg"));
    // A few at a time would make for many turns that each handle little, and the backlog would never shrink.
    const newest = this.#backlog.at(-1);
    const arrivals =
      newest && newest.datagrams.length + count <= MESSAGES_PER_CALL ? newest : { datagrams: [], bytes: 0 };
    for (let index = 0; index < count; index++) {
      if (device === undefined && batch.wasBroadcast(index)) continue;
      const data = batch.received(index);
      arrivals.datagrams.push({ data, from: batch.sender(index, device) });
      arrivals.bytes += data.length + OVERHEAD_BYTES;
      this.#bytes += data.length + OVERHEAD_BYTES;
    }
    if (arrivals !== newest && arrivals.bytes > 0) this.#backlog.push(arrivals);
    return count === MESSAGES_PER_CALL;
  }

  #reportOverflow(): void {
    const drops = dropsOf(this.#fd);
    if (drops !== this.#drops) this.#options.onOverflow?.((drops - this.#drops) >>> 0);
    this.#drops = drops;
  }
}
