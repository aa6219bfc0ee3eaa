import type { ServerClass } from "@ingot/api";
import type { Fleet } from "@ingot/fleet";
import type { Cache } from "@ingot/kube";
import { mayBeWarm, recordsOf } from "@ingot/lifecycle";
import type { ClassIndex } from "./class-index.ts";

/**
 * Which servers each class keeps warm. A place is given here first, in one step, so that servers which are reconciled
 * side by side cannot take the same one. A new leader finds the places in the Servers' records.
 */
export class WarmPlaces {
  readonly #fleet: Fleet;
  readonly #members: ClassIndex;
  /** Only the classes that want any. */
  readonly #wanted = new Map<string, number>();
  readonly #byClass = new Map<string, Set<string>>();
  readonly #byServer = new Map<string, string>();
  #wake: (server: string) => void = () => undefined;

  constructor(fleet: Fleet, classes: Cache<ServerClass>, members: ClassIndex) {
    this.#fleet = fleet;
    this.#members = members;
    fleet.onChange((name) => this.#follow(name));
    classes.onChange((now, before) => {
      if (now?.metadata.generation === before?.metadata.generation) return;
      const name = (now ?? before)?.metadata.name ?? "";
      if (now?.spec.warmServers) this.#wanted.set(name, now.spec.warmServers);
      else this.#wanted.delete(name);
      for (const server of this.#byClass.get(name) ?? []) this.#wake(server);
      this.#refill(name);
    });
  }

  /** Calls back with a server that may have to be warmed or cooled. */
  onWanted(wake: (server: string) => void): void {
    this.#wake = wake;
  }

  /** The servers that have a place in any class. */
  get servers(): Iterable<string> {
    return this.#byServer.keys();
  }

  /** The class that has a place for the server. It keeps one that it has, and is given one that is vacant. */
  placeOf(server: string): string | undefined {
    const present = this.#byServer.get(server);
    if (present !== undefined) {
      if (this.#isMember(server, present) && this.#vacancies(present) >= 0) return present;
      this.#vacate(server);
    }
    if (this.#wanted.size === 0) return undefined;
    const machine = this.#fleet.machine(server);
    if (!machine || !mayBeWarm(machine)) return undefined;
    const vacant = this.#wanted.keys().find((name) => this.#vacancies(name) > 0 && this.#isMember(server, name));
    if (vacant !== undefined) this.#take(server, vacant);
    return vacant;
  }

  #follow(server: string): void {
    const machine = this.#fleet.machine(server);
    const recorded = machine && recordsOf(machine.server).warm?.class;
    if (recorded === undefined && !this.#byServer.has(server)) return;
    if (!machine || !mayBeWarm(machine)) this.#vacate(server);
    else if (recorded !== undefined && !this.#byServer.has(server)) this.#take(server, recorded);
  }

  #isMember(server: string, className: string): boolean {
    return this.#members.members(className).has(server);
  }

  #vacancies(className: string): number {
    return (this.#wanted.get(className) ?? 0) - (this.#byClass.get(className)?.size ?? 0);
  }

  #take(server: string, className: string): void {
    this.#byServer.set(server, className);
    this.#byClass.set(className, (this.#byClass.get(className) ?? new Set<string>()).add(server));
  }

  #vacate(server: string): void {
    const className = this.#byServer.get(server);
    if (className === undefined) return;
    this.#byServer.delete(server);
    this.#byClass.get(className)?.delete(server);
    this.#refill(className);
  }

  #refill(className: string): void {
    for (const server of this.#members.free(className)) {
      if (this.#vacancies(className) <= 0) return;
      const machine = this.#fleet.machine(server);
      if (this.#byServer.has(server) || !machine || !mayBeWarm(machine)) continue;
      this.#take(server, className);
      this.#wake(server);
    }
  }
}
