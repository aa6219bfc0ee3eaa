import { Places } from "@ingot/endpoint";
import { decodeTftp, encodeTftp, ErrorCode, type TftpPacket, type TftpRequest } from "./codec.ts";
import { type Content, inMemory } from "./content.ts";
import { normalizeFileName } from "./file-name.ts";
import { negotiate } from "./negotiate.ts";
import { toNetascii } from "./netascii.ts";
import type { DropReason, Endpoint, TftpServerOptions, TransferOutcome } from "./server-options.ts";
import { TICKS_PER_SECOND, Transfer } from "./transfer.ts";

const MAX_TRANSFERS = 4096;
const MAX_TRANSFER_SECONDS = 600;
/** A large file gets the time that it takes at this rate instead. */
const MIN_BYTES_PER_SECOND = 100 << 10;

const BUSY = "Too many transfers; try again";

interface Asked<Peer> {
  key: string;
  peer: Peer;
  file: string;
  /** As text, because a small Buffer keeps a whole pool of them in memory. */
  request: string;
}

interface Session<Peer> extends Asked<Peer> {
  transfer: Transfer;
  ticksLeft: number;
}

/** A read-only TFTP server. It owns no socket: pass each datagram to `receive`. */
export class TftpServer<Peer extends Endpoint> {
  readonly #options: TftpServerOptions<Peer>;
  readonly #capacity: number;
  readonly #sessions = new Map<string, Session<Peer>>();
  readonly #answered = new Places<Session<Peer>>();
  readonly #unanswered = new Places<Session<Peer>>();
  /** The clients whose files are being opened. */
  readonly #opening = new Set<string>();
  readonly #timer = setInterval(() => this.#tick(), 1000 / TICKS_PER_SECOND).unref();

  constructor(options: TftpServerOptions<Peer>) {
    this.#options = options;
    this.#capacity = options.maxTransfers ?? MAX_TRANSFERS;
  }

  get activeTransfers(): number {
    return this.#sessions.size;
  }

  receive(datagram: Buffer, peer: Peer): void {
    let packet: TftpPacket;
    try {
      packet = decodeTftp(datagram);
    } catch {
      this.#options.onDrop?.("malformed", peer);
      return;
    }
    const key = `${peer.address}:${peer.port}`;
    const session = this.#sessions.get(key);
    if (packet.kind === "ack" && session) {
      const wasAnswered = session.transfer.answered;
      if (session.transfer.acknowledge(packet.block)) this.#end(session, "sent");
      else if (!wasAnswered && session.transfer.answered) {
        this.#unanswered.delete(session);
        this.#answered.add(session, peer.address);
      }
    } else if (packet.kind === "error" && session) {
      const probed = !session.transfer.answered || packet.code === ErrorCode.optionsRefused;
      this.#end(session, probed ? "probed" : "cancelled");
    } else if (packet.kind === "read") {
      // The same request again is an echo, unless the transfer has stalled: then the machine has started over.
      if (this.#opening.has(key) || (session?.request === datagram.toString("latin1") && !session.transfer.stalled)) {
        this.#options.onDrop?.("repeated-request", peer);
        return;
      }
      if (session) this.#end(session, "replaced");
      this.#open(packet, datagram, key, peer);
    } else if (packet.kind === "write") {
      this.#refuse(peer, "write", ErrorCode.accessViolation, "This server is read-only");
    } else {
      this.#options.onDrop?.("unknown-transfer", peer);
    }
  }

  close(): void {
    clearInterval(this.#timer);
    for (const session of this.#sessions.values()) this.#forget(session);
    this.#opening.clear();
  }

  #open(request: TftpRequest, datagram: Buffer, key: string, peer: Peer): void {
    if (request.mode !== "octet" && request.mode !== "netascii") {
      this.#refuse(peer, "bad-mode", ErrorCode.illegalOperation, "Use mode octet");
      return;
    }
    const file = normalizeFileName(request.file);
    if (file === undefined) {
      this.#refuse(peer, "outside-root", ErrorCode.accessViolation, "Outside the root");
      return;
    }
    if (this.#opening.size >= this.#capacity) {
      this.#refuse(peer, "busy", ErrorCode.other, BUSY);
      return;
    }
    const asked = { key, peer, file, request: datagram.toString("latin1") };
    const stored = this.#options.open(file, peer);
    if (!stored || Buffer.isBuffer(stored)) {
      this.#begin(asked, request, stored && inMemory(request.mode === "netascii" ? toNetascii(stored) : stored));
      return;
    }
    this.#opening.add(key);
    void stored
      .catch(() => undefined)
      .then((content) => {
        if (!this.#opening.delete(key)) content?.close();
        else if (content && request.mode === "netascii")
          this.#refuse(peer, "bad-mode", ErrorCode.illegalOperation, "Use mode octet", content);
        else this.#begin(asked, request, content);
      });
  }

  #begin(asked: Asked<Peer>, request: TftpRequest, content: Content | undefined): void {
    const { key, peer } = asked;
    if (!content) {
      this.#refuse(peer, "not-found", ErrorCode.notFound, "File not found");
      return;
    }
    if (!this.#makeRoom(peer)) {
      this.#refuse(peer, "busy", ErrorCode.other, BUSY, content);
      return;
    }

    const send = (packet: Buffer): void => this.#options.send(packet, peer);
    const sendRun =
      this.#options.sendRun && ((run: Buffer, packetBytes: number) => this.#options.sendRun?.(run, packetBytes, peer));
    const transfer = new Transfer(content, negotiate(request.options, content.size), { send, sendRun }, () => {
      send(encodeTftp({ kind: "error", code: ErrorCode.other, message: "The file cannot be read" }));
      this.#end(session, "unreadable");
    });
    const seconds = Math.max(MAX_TRANSFER_SECONDS, content.size / MIN_BYTES_PER_SECOND);
    const session: Session<Peer> = { ...asked, transfer, ticksLeft: seconds * TICKS_PER_SECOND };
    this.#sessions.set(key, session);
    this.#unanswered.add(session, peer.address);
    this.#options.onStart?.();
    transfer.start();
  }

  /**
   * Requests that nobody follows up give way, so a flood of them cannot lock real machines out. A few such are only
   * new, though, and then the address with the most transfers gives one up.
   */
  #makeRoom({ address }: Peer): boolean {
    if (this.#sessions.size < this.#capacity) return true;
    const isFlooded = this.#unanswered.size > this.#capacity / 4;
    const loser = isFlooded ? this.#unanswered.firstToGo(this.#capacity / 16) : this.#answered.yieldsTo(address);
    if (loser) this.#end(loser, "evicted");
    return loser !== undefined;
  }

  #refuse(peer: Peer, reason: DropReason, code: number, message: string, opened?: Content): void {
    opened?.close();
    this.#options.send(encodeTftp({ kind: "error", code, message }), peer);
    this.#options.onDrop?.(reason, peer);
  }

  #forget(session: Session<Peer>): void {
    session.transfer.close();
    this.#sessions.delete(session.key);
    if (!this.#answered.delete(session)) this.#unanswered.delete(session);
  }

  #end(session: Session<Peer>, outcome: TransferOutcome): void {
    this.#forget(session);
    this.#options.onEnd?.(outcome, session.file, session.peer);
  }

  #tick(): void {
    for (const session of this.#sessions.values()) {
      const state = --session.ticksLeft < 0 ? "expired" : session.transfer.tick();
      if (state === "expired") this.#end(session, "timed-out");
      else if (state === "retransmitted") this.#options.onRetransmit?.();
    }
  }
}
