import { setTimeout as sleep } from "node:timers/promises";
import { BmcError, closedError } from "../../error.ts";
import { commands, completion, defaultPort } from "../commands.ts";
import { Link } from "../link.ts";
import { becomeAdministrator, logIn } from "../login.ts";
import { payloadType } from "../packet.ts";
import type { Session } from "../session.ts";
import { settingsOf, type LanOptions } from "../settings.ts";
import { send, type IpmiTransport } from "../transport.ts";
import { activate, deactivate, readHolder } from "./activation.ts";
import { Inbox } from "./inbox.ts";
import { Outbox } from "./outbox.ts";
import { decodeSol, encodeSol, solOperation, solStatus, type SolPacket } from "./packet.ts";

/** A machine's serial port. Disposing of it frees the console for others, and never fails. */
export interface SerialConsole extends AsyncDisposable {
  /** Raw and untrusted, for one reader. It ends when the console is closed, and throws if the console is lost. */
  output: AsyncIterable<Uint8Array>;
  /** Resolves once the BMC has taken the bytes. Calls keep their order. A machine that is off gets nothing. */
  write(bytes: Uint8Array): Promise<void>;
  sendBreak(): Promise<void>;
}

export interface SolOptions extends Omit<LanOptions, "version" | "idleMs" | "beforeSend"> {
  /** End the session that has the console, if one does. */
  takeOver: boolean;
  /** Gives up opening the console, or closes it. */
  signal: AbortSignal;
  /** Refuse a BMC that says it is in a machine with another UUID. */
  uuid?: string | undefined;
  /** How often the BMC is asked whether the console is still ours, which keeps the session open. 5 s unless set. */
  keepAliveMs?: number;
}

const maxMissedKeepAlives = 3;

/** Serial over LAN, in an IPMI 2.0 session of its own. It changes no setting of the BMC. */
export async function openSol(options: SolOptions): Promise<SerialConsole> {
  const { signal, takeOver, uuid, keepAliveMs = 5000 } = options;
  const { host, port, account, suites, retransmitMs } = settingsOf(options);
  signal.throwIfAborted();
  const link = new Link(host, port, retransmitMs);
  const interrupt = (): void => link.interrupt();
  signal.addEventListener("abort", interrupt);
  let session: Session | undefined;
  try {
    await link.connect();
    session = await logIn(link, account, suites);
    await becomeAdministrator(session);
    if (uuid) await checkMachine(session, link.name, uuid);
    const granted = await activate(session, link.name, takeOver);
    checkPort(granted.port, port, link.name);
    signal.throwIfAborted();
    return new Sol(link, session, { packetSize: granted.packetSize, retransmitMs, keepAliveMs, signal });
  } catch (error) {
    await session?.close();
    link.close();
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener("abort", interrupt);
  }
}

async function checkMachine(session: Session, bmc: string, uuid: string): Promise<void> {
  const { completionCode, data } = await send((request) => session.request(request), commands.getSystemGuid, []);
  const guid = Buffer.from(data.subarray(0, 16));
  if (completionCode !== completion.ok || guid.length < 16 || new Set(guid).size === 1) return;
  // BMCs send the bytes in at least three orders.
  if (guid.sort().equals(Buffer.from(uuid.replaceAll("-", ""), "hex").sort())) return;
  throw new BmcError("SystemNotFound", `IPMI at ${bmc} belongs to a machine with another UUID than ${uuid}.`);
}

/** Behind a forwarded port a BMC names the standard one, and some have the byte order wrong. */
function checkPort(named: number, used: number, bmc: string): void {
  const swapped = ((named & 0xff) << 8) | (named >> 8);
  if ([0, used, defaultPort].some((port) => port === named || port === swapped)) return;
  throw new BmcError(
    "Unsupported",
    `The BMC at ${bmc} has its serial console on port ${named}. Set its Serial over LAN port to the port of IPMI.`,
  );
}

interface Terms {
  packetSize: number;
  retransmitMs: number;
  keepAliveMs: number;
  signal: AbortSignal;
}

class Sol implements SerialConsole {
  readonly output: Inbox;
  readonly #outbox: Outbox;
  readonly #link: Link;
  readonly #session: Session;
  readonly #ended = new AbortController();
  readonly #released: Promise<void>;
  /** How the BMC names this session as the console's holder, if it does. */
  #name: number | undefined;
  #isLost = false;

  constructor(link: Link, session: Session, { signal, keepAliveMs, ...line }: Terms) {
    this.#link = link;
    this.#session = session;
    const transmit = session.carry(payloadType.sol, (payload) => this.#receive(decodeSol(payload)));
    const send = (packet: Partial<SolPacket>): void => transmit(encodeSol(packet));
    this.output = new Inbox(send);
    this.#outbox = new Outbox({ ...line, send, onSilence: () => this.#end(this.#silent()) });
    signal.addEventListener("abort", () => this.#end(), { signal: this.#ended.signal });
    this.#released = this.#keepAlive(keepAliveMs).then(() => this.#release());
  }

  write(bytes: Uint8Array): Promise<void> {
    return bytes.length === 0 ? Promise.resolve() : this.#outbox.add(bytes);
  }

  sendBreak(): Promise<void> {
    return this.#outbox.add(new Uint8Array(), solOperation.break);
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#end();
    return this.#released;
  }

  #receive(packet: SolPacket | undefined): void {
    if (!packet || this.#ended.signal.aborted) return;
    this.output.receive(packet);
    this.#outbox.receive(packet);
    if (packet.flags & solStatus.deactivating) this.#end(this.#takenAway());
  }

  async #keepAlive(intervalMs: number): Promise<void> {
    const { signal } = this.#ended;
    let missed = 0;
    while (!signal.aborted) {
      try {
        // Not every BMC tells a session that it has lost the console.
        if (!(await this.#isOurs((request) => this.#session.request(request)))) this.#end(this.#takenAway());
        missed = 0;
      } catch {
        // A BMC that shares the machine's network port is cut off for a while when the machine restarts.
        if (++missed === maxMissedKeepAlives) this.#end(this.#silent());
      }
      await sleep(intervalMs, undefined, { signal }).catch(() => undefined);
    }
  }

  async #isOurs(transport: IpmiTransport): Promise<boolean> {
    const holder = await readHolder(transport);
    this.#name ??= holder;
    return holder === undefined || this.#name === 0 || holder === this.#name;
  }

  #end(error?: BmcError): void {
    if (this.#ended.signal.aborted) return;
    this.#isLost = error !== undefined;
    this.#ended.abort();
    this.#link.interrupt();
    this.output.end(error);
    this.#outbox.end(error ?? closedError());
  }

  async #release(): Promise<void> {
    const briefly: IpmiTransport = (request) => this.#session.request(request, 2);
    try {
      // Deactivating ends the console for whoever has it, and that may be somebody else by now.
      if (!this.#isLost && (await this.#isOurs(briefly))) await deactivate(briefly);
      await this.#session.close();
    } catch {
      this.#session.abandon();
    }
    this.#link.close();
  }

  #takenAway(): BmcError {
    return new BmcError(
      "ConsoleTakenAway",
      `Another session has taken over the serial console, or the BMC at ${this.#link.name} has ended it. Connect again.`,
    );
  }

  #silent(): BmcError {
    return new BmcError(
      "Unreachable",
      `The serial console of the BMC at ${this.#link.name} no longer answers. Check the network, and connect again.`,
    );
  }
}
