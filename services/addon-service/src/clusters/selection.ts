import type { Directory } from "./directory.ts";
import type { Rule } from "./rules.ts";

const none: ReadonlySet<string> = new Set();

function put(sets: Map<string, Set<string>>, key: string, member: string, present: boolean): void {
  const set = sets.get(key) ?? new Set();
  if (present) set.add(member);
  else set.delete(member);
  if (set.size > 0) sets.set(key, set);
  else sets.delete(key);
}

/** Which owners of rules select which clusters. A change to a cluster costs the same however many others there are. */
export class Selection {
  readonly #directory: Pick<Directory, "get" | "keys">;
  readonly #rules = new Map<string, Rule>();
  readonly #clusters = new Map<string, Set<string>>();
  readonly #owners = new Map<string, Set<string>>();
  #onChange: ((owner: string, cluster: string) => void) | undefined;

  constructor(directory: Pick<Directory, "get" | "keys">) {
    this.#directory = directory;
  }

  /** Told of each pair that comes or goes. */
  onChange(handler: (owner: string, cluster: string) => void): void {
    this.#onChange = handler;
  }

  clustersOf(owner: string): ReadonlySet<string> {
    return this.#clusters.get(owner) ?? none;
  }

  ownersOf(cluster: string): ReadonlySet<string> {
    return this.#owners.get(cluster) ?? none;
  }

  setRule(owner: string, rule: Rule | undefined): void {
    if (rule) this.#rules.set(owner, rule);
    else this.#rules.delete(owner);
    for (const key of this.#directory.keys()) {
      const cluster = this.#directory.get(key);
      this.#set(owner, key, !!cluster && !!rule?.(cluster));
    }
  }

  clusterChanged(key: string): void {
    const cluster = this.#directory.get(key);
    for (const owner of new Set([...this.ownersOf(key), ...this.#rules.keys()])) {
      this.#set(owner, key, !!cluster && !!this.#rules.get(owner)?.(cluster));
    }
  }

  #set(owner: string, cluster: string, selected: boolean): void {
    if (this.clustersOf(owner).has(cluster) === selected) return;
    put(this.#clusters, owner, cluster, selected);
    put(this.#owners, cluster, owner, selected);
    this.#onChange?.(owner, cluster);
  }
}
