import koffi from "koffi";
import { Inbox } from "./inbox.ts";
import * as c from "./libc.ts";
import type { Peer, UdpOptions } from "./listener.ts";
import { Outbox } from "./outbox.ts";
import { bind, type Binding } from "./socket-options.ts";

type NativeSocketOptions = Binding & Omit<UdpOptions, "broadcasts">;

/**
 * A UDP socket that does what node:dgram cannot: bind to a device, learn and choose the local address of each
 * datagram, and move many datagrams in one system call.
 */
export class NativeSocket {
  readonly port: number;
  readonly #options: NativeSocketOptions;
  readonly #fd: number;
  readonly #poll: ReturnType<typeof koffi.node.poll>;
  readonly #inbox: Inbox;
  readonly #outbox: Outbox;
  #awaitsRoom = false;
  #isTurnDue = false;
  /** Replies to what is being handled leave together. */
  #isHandling = false;
  #closed = false;

  constructor(options: NativeSocketOptions) {
    this.#options = options;
    this.#fd = c.checked("socket", c.libc.socket(c.AF_INET, c.DATAGRAM_SOCKET, 0));
    try {
      this.port = bind(this.#fd, options);
      this.#inbox = new Inbox(this.#fd, options);
      this.#outbox = new Outbox(this.#fd, (error) => options.onError(error));
      this.#poll = koffi.node.poll(this.#fd, { readable: true }, this.#onReady);
    } catch (error) {
      c.libc.close(this.#fd);
      throw error;
    }
  }

  /** Takes a copy. `data` is cut into datagrams if it is longer than `datagramBytes`. */
  send(data: Buffer, to: Peer, datagramBytes?: number): void {
    if (this.#closed) return;
    this.#outbox.add(data, to, datagramBytes);
    if (!this.#isHandling) this.#flush();
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#outbox.flush();
    this.#poll.close();
    c.libc.close(this.#fd);
  }

  #flush(): void {
    this.#outbox.flush();
    if (this.#outbox.isBlocked !== this.#awaitsRoom) this.#watch();
  }

  #watch(): void {
    if (this.#closed) return;
    this.#awaitsRoom = this.#outbox.isBlocked;
    this.#poll.start({ readable: true, writable: this.#awaitsRoom }, this.#onReady);
  }

  // koffi calls back outside Node's own machinery, where promises that the handlers settle would be left waiting.
  readonly #onReady = (status: unknown): void => {
    this.#askForTurn();
    // libuv stops watching a socket that reported an error; the turn's read clears it.
    if (status !== 0) setImmediate(() => this.#watch());
  };

  #askForTurn(): void {
    if (!this.#isTurnDue) setImmediate(this.#turn);
    this.#isTurnDue = true;
  }

  readonly #turn = (): void => {
    this.#isTurnDue = false;
    if (this.#closed) return;
    if (this.#outbox.isBlocked) this.#outbox.resume();
    this.#handleArrivals();
    this.#flush();
    if (!this.#inbox.isEmpty) this.#askForTurn();
  };

  #handleArrivals(): void {
    this.#isHandling = true;
    for (const { data, from } of this.#inbox.take()) if (!this.#closed) this.#options.onDatagram(data, from);
    this.#isHandling = false;
  }
}
