/** The far end of a datagram, and the near end that it used. */
export interface Peer {
  address: string;
  port: number;
  /** Our address that was asked. A reply leaves from it. */
  local: string;
  /** The interface that a broadcast came in by, and that a broadcast reply leaves by. */
  device?: string;
}

export interface UdpOptions {
  /** One IPv4 address, or 0.0.0.0 for all that the host has now or later. */
  address: string;
  port: number;
  /** Also hear broadcasts: on the interfaces named, or on all if none is. Needs the address 0.0.0.0. */
  broadcasts?: {
    interfaces: string[];
    /** Told the interfaces in use, at the start and whenever they change. */
    onChange(interfaces: string[]): void;
  };
  /**
   * How much may be read ahead of `onDatagram`, so that a burst which outruns it does not depend on the kernel's
   * buffer. Needs the address 0.0.0.0.
   */
  backlogBytes?: number;
  /** Told how many datagrams the kernel had no room for. Needs the address 0.0.0.0. */
  onOverflow?(lost: number): void;
  onDatagram(data: Buffer, from: Peer): void;
  /** A datagram or an interface was lost. The listener carries on. */
  onError(error: Error): void;
}

export interface UdpListener {
  readonly port: number;
  /** Never throws or waits. The data must not change afterwards. */
  send(data: Buffer, to: Peer): void;
  /** Sends `run` cut into datagrams of `datagramBytes`, of which the last may be shorter. The caller may reuse it. */
  sendRun(run: Buffer, datagramBytes: number, to: Peer): void;
  close(): Promise<void>;
}

/** Room for a rack that boots at once. The kernel grants at most net.core.rmem_max and wmem_max. */
export const SOCKET_BUFFER_BYTES = 4 << 20;
/** Datagrams held while the kernel's send buffer is full. */
export const MAX_QUEUED_DATAGRAMS = 8192;

export function queueFull(): Error {
  return new Error(`Dropped a datagram: ${MAX_QUEUED_DATAGRAMS} are already waiting for the network.`);
}

/** Copies of the datagrams in a run. */
export function cutUp(run: Buffer, datagramBytes: number): Buffer[] {
  if (run.length <= datagramBytes) return [Buffer.from(run)];
  return Array.from({ length: Math.ceil(run.length / datagramBytes) }, (_, index) =>
    Buffer.from(run.subarray(index * datagramBytes, (index + 1) * datagramBytes)),
  );
}
