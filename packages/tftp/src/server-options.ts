import type { Content } from "./content.ts";

export interface Endpoint {
  address: string;
  port: number;
}

/** "probed" is no failure: firmware asks for a file's size, cancels, and asks again. */
export type TransferOutcome = "sent" | "probed" | "cancelled" | "timed-out" | "replaced" | "evicted" | "unreadable";

export type DropReason =
  "malformed" | "unknown-transfer" | "repeated-request" | "write" | "bad-mode" | "outside-root" | "not-found" | "busy";

export interface TftpServerOptions<Peer extends Endpoint> {
  /** The content of a file, given its normalized name. It must not change afterwards. The server closes a `Content`. */
  open(name: string, peer: Peer): Buffer | Promise<Content | undefined> | undefined;
  /** Sends from the socket that received the request: NAT and Kubernetes Services drop replies from any other. */
  send(packet: Buffer, to: Peer): void;
  /**
   * Sends packets that lie one after another in `run`, each of `packetBytes` but for the last. `run` is reused as soon
   * as this returns. Without it, each packet is copied and given to `send`.
   */
  sendRun?(run: Buffer, packetBytes: number, to: Peer): void;
  onStart?(): void;
  onEnd?(outcome: TransferOutcome, file: string, peer: Peer): void;
  onDrop?(reason: DropReason, peer: Peer): void;
  onRetransmit?(): void;
  maxTransfers?: number;
}
