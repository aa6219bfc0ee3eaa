import type { ServerBinding } from "@ingot/api";
import { isWireguardKey } from "../keys.ts";
import { addressOf, type Nodes } from "../nodes.ts";
import type { Subnet } from "../subnet.ts";
import type { PeerChanges } from "./device.ts";

const keyOf = (binding: ServerBinding): string => binding.spec.siderolink?.publicKey ?? "";

/** Works out how an interface's peers must change, at a cost that follows the change and not the fleet. */
export class Peers {
  readonly #nodes: Nodes;
  readonly #subnet: Subnet;
  readonly #set = new Map<string, string>();
  readonly #doubtful: Set<string>;

  /** For an interface that has no peer yet. */
  constructor(nodes: Nodes, subnet: Subnet) {
    this.#nodes = nodes;
    this.#subnet = subnet;
    this.#doubtful = new Set(nodes.bindings.values().map(keyOf));
  }

  get size(): number {
    return this.#set.size;
  }

  /** Takes note of a binding as it was or is. Others with its address gain or lose their peers by it. */
  notice(binding: ServerBinding): void {
    const sharers = this.#nodes.bindings.byIndex("address", addressOf(binding) ?? "");
    for (const affected of [binding, ...sharers]) this.#doubtful.add(keyOf(affected));
  }

  /** The changes since the last call, which the caller must make. */
  takeChanges(): PeerChanges {
    const changes: PeerChanges = new Map();
    for (const key of this.#doubtful) {
      const address = this.#addressFor(key);
      if (address === this.#set.get(key)) continue;
      changes.set(key, address);
      if (address) this.#set.set(key, address);
      else this.#set.delete(key);
    }
    this.#doubtful.clear();
    return changes;
  }

  #addressFor(key: string): string | undefined {
    const binding = isWireguardKey(key) ? this.#nodes.soleBinding("key", key) : undefined;
    const address = binding && addressOf(binding);
    return address && this.#subnet.isForNodes(address) && this.#nodes.soleBinding("address", address)
      ? address
      : undefined;
  }
}
