import { recordsOf } from "@ingot/lifecycle";
import { takesReservation } from "@ingot/subnet";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { type Answer, isStale } from "./answer.ts";

/** `keepMs` is a small part of any token's life. */
const limits = { maxBytes: 32 * 2 ** 20, keepMs: 30_000 };
/** What an entry takes besides its text, which it holds twice. */
const entryBytes = 640;

export interface Script {
  mac: string;
  answer: Answer;
  text: string;
}

/**
 * Scripts that were just written, by the request that asked. A wrong one could wipe a server, so nothing here works out
 * whom a change concerns: any change to anything that a script is made from forgets them all.
 */
export class RecentScripts<Entry extends Script> {
  readonly #context: Context;
  readonly #store: Pick<AssetStore, "changes">;
  readonly #limits: typeof limits;
  readonly #entries = new Map<string, Entry>();
  #bytes = 0;
  #storeChanges = 0;
  #expiry: NodeJS.Timeout | undefined;

  constructor(context: Context, store: Pick<AssetStore, "changes">, chosen = limits) {
    [this.#context, this.#store, this.#limits] = [context, store, chosen];
    const { fleet, classes, environments, networks, keys, link } = context;
    // Each of these reports a change in the same tick as it makes it.
    for (const source of [fleet.servers, fleet.bindings, classes, environments, networks.subnets, keys, link]) {
      source?.onChange(() => this.#forget());
    }
  }

  get(url: string): Entry | undefined {
    const entry = this.#entries.get(url);
    if (!entry || (!isStale(this.#context) && this.#store.changes === this.#storeChanges)) return entry;
    this.#forget();
    return undefined;
  }

  /** Call it in the tick that made the answer. Only a Server's kernel is kept, and only if no clock has a say in it. */
  keep(url: string, entry: Entry): void {
    const { answer, text } = entry;
    const bytes = entryBytes + 2 * (url.length + text.length);
    if (!("kernel" in answer) || answer.server === undefined || this.#bytes + bytes > this.#limits.maxBytes) return;
    const server = this.#context.fleet.servers.get(answer.server);
    // A reopened config closes by the clock, and a reserved address is free or taken by it.
    if (!server || recordsOf(server).reopened?.until !== undefined || takesReservation(server)) return;

    if (this.#entries.size === 0) {
      this.#storeChanges = this.#store.changes;
      this.#expiry = setTimeout(() => this.#forget(), this.#limits.keepMs).unref();
    }
    this.#entries.set(url, entry);
    this.#bytes += bytes;
  }

  #forget(): void {
    if (this.#entries.size === 0) return;
    this.#entries.clear();
    this.#bytes = 0;
    clearTimeout(this.#expiry);
  }
}
