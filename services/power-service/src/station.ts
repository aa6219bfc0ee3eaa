import { isDeepStrictEqual } from "node:util";
import type { Access } from "@ingot/bmc-access";
import type { Schedule } from "./decide.ts";
import type { Connect, Connection } from "./drivers.ts";
import type { LoginRead } from "./login-age.ts";

/** What this replica remembers of one BMC. Losing it costs a login, and can cut a cycle short, but never repeats one. */
export class Station {
  readonly target: string;
  schedule: Schedule;
  /** The cycle that this replica claimed, for as long as it has not seen the machine off. */
  ownCycle: number | undefined;
  /** The graceful shutdown that this replica is waiting for, and how often it has asked. */
  shutdown: { number: number; since: number; asks: number } | undefined;
  /** The version of the Server's spec for which the BMC was last asked which machine it is in. */
  inspectedGeneration: number | undefined;
  /** Its virtual CD drive: the last occasion that was seen, the last that was served, and the age of the ISO in it. */
  readonly drive: { noticed?: string; loaded?: string; issuedAt?: number } = {};
  /** Another replica may have driven the BMC since, so nothing here holds any longer. */
  hasMoved = false;
  /** When the open connection's login was read. Undefined once the BMC has cast doubt on it. */
  loginRead: LoginRead | undefined;
  /** Visits in a row that ended in an error that was not the BMC's, and the time before which no routine one follows. */
  setback: { count: number; until: number } | undefined;
  #open: { access: Access; connection: Connection } | undefined;
  #closing: Promise<unknown> = Promise.resolve();

  constructor(target: string, schedule: Schedule) {
    this.target = target;
    this.schedule = schedule;
  }

  get openConnection(): Connection | undefined {
    return this.#open?.connection;
  }

  /** The same connection, with its session and back-off, until the credentials change. */
  async connection(access: Access, connect: Connect, signal: AbortSignal): Promise<Connection> {
    if (!isDeepStrictEqual(this.#open?.access, access)) await this.close();
    signal.throwIfAborted();
    this.#open ??= { access, connection: connect(access) };
    return this.#open.connection;
  }

  /** Also waits for an earlier call, or the process could end before the BMC has its session back. */
  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    if (open) this.#closing = Promise.allSettled([this.#closing, open.connection.bmc[Symbol.asyncDispose]()]);
    await this.#closing;
  }
}
