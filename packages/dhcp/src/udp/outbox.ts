import koffi from "koffi";
import * as c from "./libc.ts";
import { cutUp, MAX_QUEUED_DATAGRAMS, type Peer, queueFull } from "./listener.ts";
import { MessageBatch } from "./message-batch.ts";
import { canSegment } from "./socket-options.ts";

/** More would save little, and keep the first reply waiting for the last. */
const MESSAGES_PER_CALL = 32;

interface Datagram {
  data: Buffer;
  to: Peer;
}

/** Gathers what a socket sends into few system calls, and holds what the kernel has no room for. */
export class Outbox {
  readonly #fd: number;
  readonly #onError: (error: Error) => void;
  readonly #canSegment: boolean;
  readonly #batch = new MessageBatch(MESSAGES_PER_CALL);
  #batched: { to: Peer; datagramBytes: number }[] = [];
  #held: Datagram[] = [];

  constructor(fd: number, onError: (error: Error) => void) {
    [this.#fd, this.#onError, this.#canSegment] = [fd, onError, canSegment(fd)];
  }

  /** Nothing is sent until `resume` is called, once the socket is writable. */
  get isBlocked(): boolean {
    return this.#held.length > 0;
  }

  /** Takes a copy. `data` is a run if it is longer than `datagramBytes`. */
  add(data: Buffer, to: Peer, datagramBytes = data.length): void {
    if (this.isBlocked) this.#hold(data, to, datagramBytes);
    else if (data.length > datagramBytes && !this.#canSegment) {
      for (const datagram of cutUp(data, datagramBytes)) this.add(datagram, to);
    } else {
      this.#batch.fill(this.#batched.length, data, to, datagramBytes);
      if (this.#batched.push({ to, datagramBytes }) === MESSAGES_PER_CALL) this.flush();
    }
  }

  flush(): void {
    const batched = this.#batched;
    if (batched.length === 0) return;
    this.#batched = [];
    const singly: Datagram[] = [];
    const errors: Error[] = [];
    let sent = 0;
    for (const [index, { to, datagramBytes }] of batched.entries()) {
      if (index < sent) continue;
      if (!this.isBlocked) {
        sent = index + c.libc.sendmmsg(this.#fd, this.#batch.pointerTo(index), batched.length - index, 0);
        if (sent > index) continue;
      }
      const data = this.#batch.filled(index);
      if (this.isBlocked || koffi.errno() === c.EAGAIN) this.#hold(data, to, datagramBytes);
      // A run is refused on a path with a smaller MTU, or with IPsec, and by some network cards.
      else if (data.length > datagramBytes) singly.push(...cutUp(data, datagramBytes).map((data) => ({ data, to })));
      else errors.push(c.systemError(`send to ${to.address}:${to.port}`));
    }
    this.#sendAll(singly);
    for (const error of errors) this.#onError(error);
  }

  resume(): void {
    const held = this.#held;
    this.#held = [];
    while (held.length > 0 && !this.isBlocked) this.#sendAll(held.splice(0, MESSAGES_PER_CALL));
    this.#held = this.#held.concat(held);
  }

  #sendAll(datagrams: Datagram[]): void {
    for (const { data, to } of datagrams) this.add(data, to);
    this.flush();
  }

  #hold(run: Buffer, to: Peer, datagramBytes: number): void {
    for (const data of cutUp(run, datagramBytes)) {
      if (this.#held.length < MAX_QUEUED_DATAGRAMS) this.#held.push({ data, to });
      else this.#onError(queueFull());
    }
  }
}
