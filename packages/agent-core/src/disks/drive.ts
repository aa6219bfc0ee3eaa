/** The way to a disk's own firmware, past the block layer. Opening it sends the disk nothing. */
export type Drive =
  | { protocol: "ata"; open(): Promise<AtaPort> }
  /** The namespaces of one NVMe subsystem are separate disks with the same `subsystem`. */
  | { protocol: "nvme"; subsystem: string; open(): Promise<NvmePort> };

export interface AtaCommand {
  command: number;
  /** One sector to send, or "read" to get one. */
  data?: Uint8Array | "read";
  timeoutMs: number;
}

export interface AtaPort extends AsyncDisposable {
  /** Gives the sector that was read, if any. Rejects unless the drive reports success. */
  send(command: AtaCommand): Promise<Buffer>;
}

/** A command of the admin queue. */
export interface NvmeCommand {
  opcode: number;
  nsid: number;
  cdw10: number;
  readBytes?: number;
  timeoutMs: number;
}

export interface NvmePort extends AsyncDisposable {
  readonly namespaceId: number;
  /** Gives the bytes that were read, if any. Rejects unless the drive reports success. */
  send(command: NvmeCommand): Promise<Buffer>;
}
