import { nodeServerLabel } from "@ingot/api";
import { messageOf, nodes, type Cache, type Client, type Node } from "@ingot/kube";
import { serverInProviderId } from "@ingot/lifecycle";

/** A Talos node gets the label. Any other has it only if its config says so, but may have been given its providerID. */
const serverOf = ({ metadata, spec }: Node): string =>
  metadata.labels?.[nodeServerLabel] ?? serverInProviderId(spec?.providerID ?? "") ?? "";

/** One workload cluster's Nodes. Nothing here makes its caller wait for that cluster. */
export class Workload {
  readonly client: Client;
  readonly #nodes: Cache<Node, "server">;
  readonly #onChange: (server?: string, node?: string) => void;
  /** By server: the write that is under way, or that failed and why. */
  readonly #writes = new Map<string, string | undefined>();

  /** `onChange` names a Node that changed and its server, or none if any may have. */
  constructor(client: Client, onChange: (server?: string, node?: string) => void) {
    this.client = client;
    this.#onChange = onChange;
    this.#nodes = client.cache(nodes, {
      optional: true,
      pageSize: 100,
      indexes: { server: (node) => [serverOf(node)] },
    });
    this.#nodes.onChange((now, before) => {
      for (const node of [now, before]) if (node) onChange(serverOf(node), node.metadata.name);
    });
    this.#nodes.start().then(
      () => onChange(),
      () => undefined,
    );
  }

  get fault(): string | undefined {
    const { fault, stale } = this.#nodes;
    return stale && fault ? `The workload cluster cannot be read. ${fault}.` : undefined;
  }

  /** The first attempt to read it is over. */
  get tried(): boolean {
    return this.#nodes.synced || this.#nodes.fault !== undefined;
  }

  get reachable(): boolean {
    return !this.#nodes.stale;
  }

  nodesOf(server: string): Node[] {
    return this.#nodes.byIndex("server", server);
  }

  /** The Node of this name, unless it says whose it is. */
  unmarkedNode(name: string): Node | undefined {
    const node = this.#nodes.get(name);
    return node && !serverOf(node) ? node : undefined;
  }

  /** Starts the write, unless it is under way or has failed since the last `retry`. Returns why it failed. */
  setProviderId(server: string, node: Node, providerID: string): string | undefined {
    if (!this.#writes.has(server)) {
      this.#writes.set(server, undefined);
      this.client.patch(nodes, node, { spec: { providerID } }).then(
        () => this.#writes.delete(server),
        (error: unknown) => {
          this.#writes.set(server, `${messageOf(error)}.`);
          this.#onChange(server);
        },
      );
    }
    return this.#writes.get(server);
  }

  /** Tries again whatever has failed. */
  retry(): void {
    this.#nodes.lookAgain();
    for (const [server, failure] of this.#writes) {
      if (failure === undefined) continue;
      this.#writes.delete(server);
      this.#onChange(server);
    }
  }
}
