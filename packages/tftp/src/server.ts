import { decodeTftp, encodeTftp, ErrorCode, type TftpPacket, type TftpRequest } from "./codec.ts";
import { normalizeFileName } from "./file-name.ts";
import { negotiate } from "./negotiate.ts";
import { toNetascii } from "./netascii.ts";
import { TICKS_PER_SECOND, Transfer } from "./transfer.ts";

const MAX_TRANSFERS = 4096;
const MAX_TRANSFER_TICKS = 600 * TICKS_PER_SECOND;

interface Endpoint {
  address: string;
  port: number;
}

/** "probed" is no failure: firmware asks for a file's size, cancels, and asks again. */
export type TransferOutcome = "sent" | "probed" | "cancelled" | "timed-out" | "replaced" | "evicted";

export type DropReason =
  "malformed" | "unknown-transfer" | "repeated-request" | "write" | "bad-mode" | "outside-root" | "not-found" | "busy";

export interface TftpServerOptions<Peer extends Endpoint> {
  /** The content of a file, given its normalized name. It must not change afterwards. */
  open(name: string): Buffer | undefined;
  /** Sends from the socket that received the request: NAT and Kubernetes Services drop replies from any other. */
  send(packet: Buffer, to: Peer): void;
  onStart?(): void;
  onEnd?(outcome: TransferOutcome, file: string, peer: Peer): void;
  onDrop?(reason: DropReason, peer: Peer): void;
  onRetransmit?(): void;
  maxTransfers?: number;
}

interface Session<Peer> {
  key: string;
  peer: Peer;
  file: string;
  request: Buffer;
  transfer: Transfer;
  ageTicks: number;
}

/** A read-only TFTP server for files in memory. It owns no socket: pass each datagram to `receive`. */
export class TftpServer<Peer extends Endpoint> {
  readonly #options: TftpServerOptions<Peer>;
  readonly #sessions = new Map<string, Session<Peer>>();
  /** Oldest first. */
  readonly #unanswered = new Set<Session<Peer>>();
  readonly #timer = setInterval(() => this.#tick(), 1000 / TICKS_PER_SECOND).unref();

  constructor(options: TftpServerOptions<Peer>) {
    this.#options = options;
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
      else if (!wasAnswered && session.transfer.answered) this.#unanswered.delete(session);
    } else if (packet.kind === "error" && session) {
      const probed = !session.transfer.answered || packet.code === ErrorCode.optionsRefused;
      this.#end(session, probed ? "probed" : "cancelled");
    } else if (packet.kind === "read") {
      // The same request again is an echo, unless the transfer has stalled: then the machine has started over.
      if (session?.request.equals(datagram) && !session.transfer.stalled) {
        this.#options.onDrop?.("repeated-request", peer);
        return;
      }
      if (session) this.#end(session, "replaced");
      this.#begin(packet, datagram, key, peer);
    } else if (packet.kind === "write") {
      this.#refuse(peer, "write", ErrorCode.accessViolation, "This server is read-only");
    } else {
      this.#options.onDrop?.("unknown-transfer", peer);
    }
  }

  close(): void {
    clearInterval(this.#timer);
    this.#sessions.clear();
    this.#unanswered.clear();
  }

  #begin(request: TftpRequest, datagram: Buffer, key: string, peer: Peer): void {
    if (request.mode !== "octet" && request.mode !== "netascii") {
      this.#refuse(peer, "bad-mode", ErrorCode.illegalOperation, "Use mode octet");
      return;
    }
    const file = normalizeFileName(request.file);
    if (file === undefined) {
      this.#refuse(peer, "outside-root", ErrorCode.accessViolation, "Outside the root");
      return;
    }
    const stored = this.#options.open(file);
    if (!stored) {
      this.#refuse(peer, "not-found", ErrorCode.notFound, "File not found");
      return;
    }
    if (!this.#makeRoom()) {
      this.#refuse(peer, "busy", ErrorCode.other, "Too many transfers; try again");
      return;
    }

    const content = request.mode === "netascii" ? toNetascii(stored) : stored;
    const terms = negotiate(request.options, content.length);
    const transfer = new Transfer(content, terms, (packet) => this.#options.send(packet, peer));
    const session = { key, peer, file, request: datagram, transfer, ageTicks: 0 };
    this.#sessions.set(key, session);
    this.#unanswered.add(session);
    this.#options.onStart?.();
    transfer.start();
  }

  /** Requests that nobody follows up give way, so a flood of them cannot lock real machines out. */
  #makeRoom(): boolean {
    if (this.#sessions.size < (this.#options.maxTransfers ?? MAX_TRANSFERS)) return true;
    const [oldest] = this.#unanswered;
    if (oldest) this.#end(oldest, "evicted");
    return oldest !== undefined;
  }

  #refuse(peer: Peer, reason: DropReason, code: number, message: string): void {
    this.#options.send(encodeTftp({ kind: "error", code, message }), peer);
    this.#options.onDrop?.(reason, peer);
  }

  #end(session: Session<Peer>, outcome: TransferOutcome): void {
    this.#sessions.delete(session.key);
    this.#unanswered.delete(session);
    this.#options.onEnd?.(outcome, session.file, session.peer);
  }

  #tick(): void {
    for (const session of this.#sessions.values()) {
      const state = ++session.ageTicks > MAX_TRANSFER_TICKS ? "expired" : session.transfer.tick();
      if (state === "expired") this.#end(session, "timed-out");
      else if (state === "retransmitted") this.#options.onRetransmit?.();
    }
  }
}
