import type { ServerClass } from "@ingot/api";
import type { Fleet } from "@ingot/fleet";
import type { Cache } from "@ingot/kube";
import { membership, whyNotAllocatable } from "@ingot/lifecycle";
import { classFault } from "./fault.ts";

interface Entry {
  serverClass: ServerClass;
  /** Whether each member is in use. */
  members: Map<string, boolean>;
  /** The members that a claim can have, longest free first. */
  free: Set<string>;
  /** The servers for which its expression fails, and how. */
  failures: Map<string, string>;
}

type Listener = (className: string) => void;

/** Who is in each class. A change to a server costs one test per class, however large the fleet. */
export class ClassIndex {
  readonly #fleet: Fleet;
  readonly #entries = new Map<string, Entry>();
  readonly #onListChange: Listener[] = [];
  readonly #onFreed: Listener[] = [];

  constructor(fleet: Fleet, classes: Cache<ServerClass>) {
    this.#fleet = fleet;
    fleet.onChange((name) => this.#place(name, this.#entries.values()));
    classes.onChange((now, before) => {
      if (now?.metadata.generation === before?.metadata.generation) return;
      if (before) this.#entries.delete(before.metadata.name);
      if (!now || classFault(now)) return;
      const entry: Entry = { serverClass: now, members: new Map(), free: new Set(), failures: new Map() };
      this.#entries.set(now.metadata.name, entry);
      for (const { metadata } of fleet.servers.values()) this.#place(metadata.name, [entry]);
    });
  }

  /** A member joined, left, or went into or out of use; or a failure came or went. */
  onListChange(listener: Listener): void {
    this.#onListChange.push(listener);
  }

  /** Called once for each server that a class can newly give out. */
  onFreed(listener: Listener): void {
    this.#onFreed.push(listener);
  }

  members(className: string): ReadonlyMap<string, boolean> {
    return this.#entries.get(className)?.members ?? new Map();
  }

  free(className: string): ReadonlySet<string> {
    return this.#entries.get(className)?.free ?? new Set();
  }

  failures(className: string): ReadonlyMap<string, string> {
    return this.#entries.get(className)?.failures ?? new Map();
  }

  #place(name: string, entries: Iterable<Entry>): void {
    const machine = this.#fleet.machine(name);
    const allocatable = machine !== undefined && whyNotAllocatable(machine) === undefined;
    for (const { serverClass, members, free, failures } of entries) {
      const tell = (listeners: Listener[]): void =>
        listeners.forEach((listener) => listener(serverClass.metadata.name));
      const verdict = machine ? membership(machine.server, serverClass) : false;
      const inUse = verdict === true ? machine?.server.status?.inUse === true : undefined;
      const failure = typeof verdict === "object" ? verdict.failure : undefined;

      if (failures.get(name) !== failure) {
        if (failure === undefined) failures.delete(name);
        else failures.set(name, failure);
        tell(this.#onListChange);
      }
      if (members.get(name) !== inUse) {
        if (inUse === undefined) members.delete(name);
        else members.set(name, inUse);
        tell(this.#onListChange);
      }
      if (inUse === undefined || !allocatable) free.delete(name);
      else if (!free.has(name)) {
        free.add(name);
        tell(this.#onFreed);
      }
    }
  }
}
