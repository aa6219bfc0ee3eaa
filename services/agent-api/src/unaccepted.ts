import { Code, ConnectError } from "@connectrpc/connect";
import type { Hardware, Server } from "@ingot/api";
import type { Fleet } from "@ingot/fleet";
import { RateLimiter, type FlagValues, type Service } from "@ingot/service";
import { Counter, Gauge } from "prom-client";
import type { flags } from "./flags.ts";

/** The inventories of unaccepted Servers may be this large on average. Every service keeps them in memory. */
const bytesPerPlace = 32 * 1024;
/** Each new twin makes the controller look at all the others. */
const maxTwins = 256;

const remedy = "Accept the real ones and delete the made-up ones";
const bytesOf = (hardware: Hardware | undefined): number => (hardware ? JSON.stringify(hardware).length : 0);

type Parts = Pick<Service<FlagValues<typeof flags>>, "flags" | "log" | "metrics"> & { fleet: Fleet };
type Reason = "count" | "size" | "twins";

/** Caps the Servers that anyone on the boot network can create. Make it before the caches start. */
export class Unaccepted {
  readonly #max: number;
  readonly #log: Parts["log"];
  readonly #refusals: Counter<"reason">;
  readonly #warnings = new RateLimiter({ perSecond: 1 / 60, burst: 1 });
  /** These follow the cache, and include the Servers that are being created. */
  #count = 0;
  #bytes = 0;

  constructor({ flags, fleet, log, metrics }: Parts) {
    [this.#max, this.#log] = [flags.maxUnacceptedServers, log];
    const registers = [metrics];
    const gauge = (name: string, help: string): Gauge => new Gauge({ name, help, registers });
    gauge("ingot_unaccepted_servers_limit", "The value of --max-unaccepted-servers.").set(this.#max);
    const servers = gauge("ingot_unaccepted_servers", "Servers that nobody has accepted.");
    this.#refusals = new Counter({
      name: "ingot_discoveries_refused_total",
      help: "Inventories refused for want of room, by the limit on unaccepted Servers that was met.",
      labelNames: ["reason"],
      registers,
    });
    // An alert sees the first increase only of a series that was there before.
    for (const reason of ["count", "size", "twins"]) this.#refusals.inc({ reason }, 0);

    let cached = 0;
    fleet.servers.onChange((now, before) => {
      for (const [server, sign] of [[now, 1] as const, [before, -1] as const]) {
        if (!server || server.spec.accepted) continue;
        this.#add(sign, bytesOf(server.spec.hardware));
        cached += sign;
      }
      servers.set(cached);
    });
  }

  /** Holds a place while a new Server is created. Throws if there is none. */
  reserve(hardware: Hardware, twins: readonly Server[]): Disposable {
    if (this.#count >= this.#max) {
      this.#refuse("count", `Ingot already has ${this.#max} unaccepted Servers, and discovers no more.`);
    }
    if (twins.filter(({ spec }) => !spec.accepted).length >= maxTwins) {
      this.#refuse("twins", `${maxTwins} unaccepted Servers already have this machine's UUID.`);
    }
    const bytes = bytesOf(hardware);
    this.#requireBytes(bytes);
    this.#add(1, bytes);
    return { [Symbol.dispose]: () => this.#add(-1, bytes) };
  }

  /** Throws if a Server would get round the cap by growing. One that was made beforehand may always make a first report. */
  checkGrowth({ spec }: Server, hardware: Hardware): void {
    if (spec.accepted || !spec.hardware) return;
    const bytes = bytesOf(hardware);
    if (bytes > bytesPerPlace) this.#requireBytes(bytes - bytesOf(spec.hardware));
  }

  #requireBytes(more: number): void {
    const allowed = this.#max * bytesPerPlace;
    if (more <= 0 || this.#bytes + more <= allowed) return;
    this.#refuse("size", `The inventories of unaccepted Servers have used up their ${allowed / 1024} KiB.`);
  }

  #add(sign: 1 | -1, bytes: number): void {
    this.#count += sign;
    this.#bytes += sign * bytes;
  }

  #refuse(reason: Reason, cause: string): never {
    const orRaise = reason === "twins" ? "" : ", or raise agent-api's --max-unaccepted-servers";
    const message = `${cause} ${remedy}${orRaise}.`;
    this.#refusals.inc({ reason });
    if (this.#warnings.allow(reason)) this.#log.warn(`Refused a machine. ${message}`);
    throw new ConnectError(message, Code.ResourceExhausted);
  }
}
