import { createSocket, type Socket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { isIPv6 } from "node:net";
import type { Peer } from "@ingot/dhcp";
import { formatHostPort, Places } from "@ingot/endpoint";

export const relayLimits = { sessions: 20_000, unanswered: 2000, unansweredMs: 10_000, idleMs: 180_000 };

type Drop = "busy" | "malformed" | "upstream";

interface RelayOptions {
  /** link-service's WireGuard port. */
  port: number;
  reply: (data: Buffer, to: Peer) => void;
  onDrop: (reason: Drop) => void;
}

interface Session {
  socket: Socket;
  machine: Peer;
  /** The replica that last answered. */
  leader?: string;
  expiry: NodeJS.Timeout;
}

/** A WireGuard message begins with its type, in four bytes. Types 1 to 3 have one size each, and data is padded. */
const sizes = [undefined, 148, 92, 64];
const typeOf = (data: Buffer): number => (data.length >= 32 ? data.readUInt32LE() : 0);
const isWireguard = (data: Buffer): boolean => typeOf(data) === 4 || data.length === sizes[typeOf(data)];
const beginsHandshake = (data: Buffer): boolean => typeOf(data) === 1;

/**
 * Passes WireGuard between machines and link-service, and can read none of it. Only link-service's leader has an
 * interface, so a handshake goes to every replica, and what follows goes to the one that answered.
 */
export class WireguardRelay {
  /** The addresses of link-service's replicas. */
  replicas: string[] = [];
  readonly #options: RelayOptions;
  readonly #limits: typeof relayLimits;
  readonly #sessions = new Map<string, Session>();
  /** Anyone can begin a session, from any source address. Those never answered must not crowd out the rest. */
  readonly #unanswered = new Places<string>();
  readonly #answered = new Places<string>();

  constructor(options: RelayOptions, limits = relayLimits) {
    this.#options = options;
    this.#limits = limits;
  }

  /** Keeps the last answer if there is none, so that tunnels outlive a failure of DNS. */
  async resolve(host: string): Promise<void> {
    const found = await lookup(host, { all: true, order: "ipv4first" });
    // A session's socket has one family, and a replica with both must not hear each handshake twice.
    this.replicas = found.filter(({ family }) => family === found[0]?.family).map(({ address }) => address);
  }

  receive(data: Buffer, from: Peer): void {
    const fault = this.#pass(data, from);
    if (fault) this.#options.onDrop(fault);
  }

  #pass(data: Buffer, from: Peer): Drop | undefined {
    const { port } = this.#options;
    if (!isWireguard(data)) return "malformed";
    if (this.replicas.length === 0) return "upstream";
    const key = formatHostPort({ host: from.address, port: from.port });
    const session = this.#sessions.get(key) ?? this.#open(key, from);
    if (!session) return "busy";

    const { socket, leader, expiry } = session;
    if (leader) expiry.refresh();
    for (const address of leader && !beginsHandshake(data) ? [leader] : this.replicas) socket.send(data, port, address);
    return undefined;
  }

  close(): void {
    for (const key of this.#sessions.keys()) this.#end(key);
  }

  #open(key: string, machine: Peer): Session | undefined {
    const { unanswered, sessions } = this.#limits;
    const loser =
      (this.#unanswered.size >= unanswered && this.#unanswered.firstToGo(unanswered / 4)) ||
      (this.#sessions.size >= sessions && (this.#unanswered.firstToGo(0) ?? this.#answered.yieldsTo(machine.address)));
    if (loser) this.#end(loser);
    if (this.#sessions.size >= sessions) return undefined;

    // A socket each, because link-service tells machines apart by where their datagrams come from.
    const socket = createSocket(this.replicas.some((address) => isIPv6(address)) ? "udp6" : "udp4");
    const endIn = (ms: number): NodeJS.Timeout => setTimeout(() => this.#end(key), ms).unref();
    const session: Session = { socket, machine, expiry: endIn(this.#limits.unansweredMs) };
    socket.on("error", () => {
      this.#options.onDrop("upstream");
      if (this.#sessions.get(key) === session) this.#end(key);
    });
    socket.on("message", (data, { address, port }) => {
      if (port !== this.#options.port || (address !== session.leader && !this.replicas.includes(address))) return;
      if (this.#unanswered.delete(key)) {
        this.#answered.add(key, machine.address);
        clearTimeout(session.expiry);
        session.expiry = endIn(this.#limits.idleMs);
      }
      session.leader = address;
      this.#options.reply(data, machine);
    });
    this.#sessions.set(key, session);
    this.#unanswered.add(key, machine.address);
    return session;
  }

  #end(key: string): void {
    const session = this.#sessions.get(key);
    this.#sessions.delete(key);
    this.#unanswered.delete(key);
    this.#answered.delete(key);
    clearTimeout(session?.expiry);
    session?.socket.close();
  }
}
