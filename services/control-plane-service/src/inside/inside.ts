import type { Kind, KubeObject } from "@ingot/api";
import { systemNamespace } from "@ingot/clusters";
import {
  ApiError,
  type Client,
  configMaps,
  connectForeign,
  type Controller,
  controller,
  digestOf,
  done,
} from "@ingot/kube";
import { type Log, type Outcome, recheckIn, sameJson } from "@ingot/kube";
import { Keeper } from "../keeper.ts";
import { type Reason, reasonOf } from "../obstacle.ts";
import type { Contents } from "./objects.ts";
import { keptLabel, type Wanted } from "./wanted.ts";

const retryMs = 2000;
const gatherMs = 100;
export const configuring = {
  reason: "Configuring",
  message: "What kubeadm and the add-ons need is being put into it.",
};

/** Keeps what belongs in one tenant. It has a queue of its own, so that a slow tenant holds up no other. */
export class Inside {
  readonly kubeconfig: string;
  readonly #client: Client;
  readonly #queue: Controller;
  readonly #keepers = new Map<Kind<KubeObject>, Keeper<KubeObject>>();
  readonly #onChange: () => void;
  #wanted: { contents: Contents; digest: string } | undefined;
  #outcome: { digest: string; fault: Reason | undefined } | undefined;

  constructor(key: string, kubeconfig: string, log: Log, onChange: () => void) {
    this.kubeconfig = kubeconfig;
    this.#onChange = onChange;
    this.#client = connectForeign(kubeconfig, { name: "ingot-control-plane-service", qps: 50, burst: 100 });
    this.#queue = controller({ name: `inside ${key}`, log, concurrency: 1, reconcile: () => this.#reconcile() });
    void this.#queue.start();
  }

  /** Does not wait. Gives what keeps the tenant from having them, and calls `onChange` when that changes. */
  want(contents: Contents): Reason | undefined {
    const digest = digestOf([contents.present, contents.clientCa]);
    if (this.#wanted?.digest !== digest) this.#queue.enqueue("all");
    this.#wanted = { contents, digest };
    return this.#outcome?.digest === digest ? this.#outcome.fault : configuring;
  }

  async stop(): Promise<void> {
    this.#wanted = undefined;
    await Promise.all([this.#queue.stop(), this.#client.close()]);
  }

  async #keeperOf(kind: Kind<KubeObject>): Promise<Keeper<KubeObject>> {
    let keeper = this.#keepers.get(kind);
    if (!keeper) {
      const cache = this.#client.cache(kind, { labelSelector: keptLabel, optional: true, watchSeconds: 300 });
      cache.onChange(() => this.#queue.enqueue("all", gatherMs));
      this.#keepers.set(kind, (keeper = new Keeper(this.#client, cache)));
    }
    await keeper.cache.start().catch(() => undefined);
    if (!keeper.cache.synced) keeper.cache.lookAgain();
    return keeper;
  }

  async #keep({ kind, manifest }: Wanted): Promise<void> {
    const keeper = await this.#keeperOf(kind);
    try {
      await keeper.keep(manifest);
    } catch (error) {
      // Such as a binding that now leads to another role.
      if (!(error instanceof ApiError && /immutable|(cannot|may not) change/.test(error.message))) throw error;
      await this.#client.delete(kind, manifest.metadata);
      await keeper.keep(manifest);
    }
  }

  async #remove({ kind, manifest }: Wanted): Promise<void> {
    const present = (await this.#keeperOf(kind)).cache.get(manifest.metadata);
    if (present) await this.#client.delete(kind, present);
  }

  /** The API server only ever adds to this list, from which extension servers and new nodes learn whom to trust. */
  async #dropOldClientCas(clientCa: string): Promise<void> {
    const published = await this.#client.get(configMaps, {
      namespace: systemNamespace,
      name: "extension-apiserver-authentication",
    });
    if (!published || published.data?.["client-ca-file"] === clientCa) return;
    await this.#client.patch(configMaps, published, { data: { "client-ca-file": clientCa } });
  }

  async #reconcile(): Promise<Outcome> {
    if (!this.#wanted) return done;
    const { contents, digest } = this.#wanted;
    const { present, absent, clientCa } = contents;
    const steps = [
      ...absent.map((each) => () => this.#remove(each)),
      ...present.map((each) => () => this.#keep(each)),
      ...(clientCa ? [() => this.#dropOldClientCas(clientCa)] : []),
    ];
    let fault: Reason | undefined;
    for (const step of steps) {
      try {
        await step();
      } catch (error) {
        if (this.#isStopped()) return done;
        fault ??= { reason: "ConfiguringFailed", message: `In the tenant: ${reasonOf(error).message}` };
        // One object that is refused holds up no other, but each would wait as long for a silent server.
        if (error instanceof ApiError && error.code === 0) break;
      }
    }
    const before = this.#outcome;
    this.#outcome = { digest, fault };
    if (!sameJson(before, this.#outcome)) this.#onChange();
    return fault ? recheckIn(retryMs) : done;
  }

  #isStopped(): boolean {
    return this.#wanted === undefined;
  }
}
