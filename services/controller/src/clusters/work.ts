import { setTimeout as sleep } from "node:timers/promises";
import { type ManagedCluster, managedClusters, type ServerClaim } from "@ingot/api";
import { clusterKey, type ClusterClients, type ClusterRef, ClusterUnavailable, systemNamespace } from "@ingot/clusters";
import {
  ApiError,
  type Cache,
  type Client,
  condition,
  type Controller,
  controller,
  done,
  keyOf,
  namespaces,
} from "@ingot/kube";
import { type Outcome, recheckIn, retryingConflicts, sameJson, setConditions, type WantedCondition } from "@ingot/kube";
import { awaitsDrain, type Denial, nodeNameOf } from "@ingot/lifecycle";
import type { Context } from "../context.ts";
import { leaveCluster } from "./drain.ts";
import { namesCondition, type NamesPlace, namesPlaceOf, publishNames, withdrawNames } from "./names.ts";
import { keepNode, refusedBy, reportNode, unseen } from "./node.ts";
import type { PodRanges } from "./pod-ranges.ts";
import { answerRenewal, pendingFor } from "./renewals.ts";
import { faultOf, Views } from "./views.ts";

export interface Shared {
  context: Context;
  clients: ClusterClients;
  ranges: PodRanges;
  managed: Cache<ManagedCluster>;
}

const probeMs = { reachable: 20_000, unreachable: 5000 };
const drainMs = { Draining: 1000, otherwise: 3000 };
/** A rack that joins at once costs one write of the hosts data, not one for each node. */
const namesMs = 250;
/** Just over the time that a queue gives its work to finish. */
const stopMs = 3500;

/** The work for one other cluster, in a queue of its own, so that its time-outs hold up no other cluster. */
export class ClusterWork {
  readonly #shared: Shared;
  readonly #ref: ClusterRef;
  readonly #queue: Controller;
  #views: Views | undefined;
  #fault: Denial | undefined;
  /** Claims are left as the last leader found them until there is something to say. */
  #isKnown = false;

  constructor(shared: Shared, ref: ClusterRef) {
    const { log } = shared.context;
    this.#shared = shared;
    this.#ref = ref;
    this.#queue = controller({ name: clusterKey(ref), log, concurrency: 4, reconcile: (key) => this.#reconcile(key) });
  }

  /** It has no claim, and its names have been taken out of the cluster, or cannot be. */
  get isIdle(): boolean {
    return this.#isKnown && !this.#views && this.#claims().length === 0;
  }

  start(): Promise<void> {
    return this.#queue.start();
  }

  async stop(): Promise<void> {
    const stopped = this.#queue.stop();
    // Closing ends the requests that a silent cluster has left open, which would keep the next leader waiting.
    await Promise.race([stopped, sleep(stopMs, undefined, { ref: false })]);
    await this.#shared.clients.close(this.#ref);
    await stopped;
    await this.#shared.clients.close(this.#ref);
  }

  probe(): void {
    this.#queue.enqueue("probe");
  }

  wake(claim: ServerClaim): void {
    this.#queue.enqueue(`claim ${keyOf(claim)}`);
    if (!this.#views && !this.#fault) this.probe();
  }

  #claims(node?: string): ServerClaim[] {
    const key = clusterKey(this.#ref);
    return this.#shared.context.claims.byIndex("cluster", node === undefined ? key : `${key} ${node}`);
  }

  #managed(): ManagedCluster | undefined {
    return this.#ref.kind === "ManagedCluster" ? this.#shared.managed.get(this.#ref) : undefined;
  }

  #namesPlace(): NamesPlace {
    return namesPlaceOf(this.#ref.name, this.#managed()?.spec.names);
  }

  #isWanted(): boolean {
    return this.#isAsked() || this.#managed()?.status?.names !== undefined;
  }

  #isAsked(): boolean {
    return this.#claims().length > 0 || this.#managed()?.spec.names !== undefined;
  }

  async #reconcile(key: string): Promise<Outcome> {
    const [what, name = ""] = key.split(" ");
    if (what === "probe") return this.#probe();
    if (what === "claim") return this.#tendClaim(name);
    if (what === "csr") return this.#tendCsr(name);
    await this.#tendNames();
    return done;
  }

  async #probe(): Promise<Outcome> {
    const before = this.#fault;
    const managed = this.#managed();
    let version = managed?.status?.version;
    try {
      const { client } = await this.#shared.clients.get(this.#ref);
      // The version is there for anyone to read, so it says nothing of the login.
      const system = await client.get(namespaces, systemNamespace).catch(unreachable);
      version = (await client.serverVersion().catch(unreachable)).slice(0, 64);
      this.#fault = undefined;
      await this.#watch(client, system?.metadata.uid ?? "");
    } catch (error) {
      if (!(error instanceof ClusterUnavailable)) throw error;
      this.#fault = { reason: error.reason, message: error.message };
      if (error.reason !== "Unreachable" || !this.#isWanted()) await this.#unwatch();
    }
    if (!this.#views || this.#fault) this.#isKnown = true;
    if (!sameJson(before, this.#fault) || (this.#views && faultOf(...this.#views.all))) this.#wakeAll();
    this.#queue.enqueue("names");

    const { reason = "Reachable", message = "The API server answers, and accepts the kubeconfig." } = this.#fault ?? {};
    await this.#report(condition("Ready", !this.#fault, reason, message), {
      version,
      observedGeneration: managed?.metadata.generation,
    });
    return recheckIn(this.#fault ? probeMs.unreachable : probeMs.reachable);
  }

  async #unwatch(): Promise<void> {
    const views = this.#views;
    this.#views = undefined;
    await Promise.all(views?.all.map((cache) => cache.stop()) ?? []);
  }

  async #watch(client: Client, id: string): Promise<void> {
    const hostsName = this.#namesPlace().configMap;
    const present = this.#views;
    if (present?.client === client && present.id === id && present.hostsName === hostsName) {
      for (const cache of present.all) cache.lookAgain();
      return;
    }
    await this.#unwatch();
    if (!this.#isWanted()) return;

    const views = new Views(client, id, hostsName);
    const names = (): void => this.#queue.enqueue("names", namesMs);
    for (const cache of [views.nodes, views.services, views.slices, views.hosts]) cache.onChange(names);
    views.csrs.onChange((now) => now && pendingFor(now) && this.#queue.enqueue(`csr ${now.metadata.name}`));
    views.nodes.onChange((now, before) => {
      for (const claim of this.#claims((now ?? before)?.metadata.name)) this.wake(claim);
      if (now || !before) return;
      this.#shared.ranges.forget(before);
      for (const claim of this.#claims()) if (claim.status?.node?.reason === "PodRangesExhausted") this.wake(claim);
    });
    this.#isKnown = false;
    this.#views = views;
    await Promise.all(views.all.map((cache) => cache.start()));
    this.#isKnown = true;
    this.#wakeAll();
  }

  #wakeAll(): void {
    for (const claim of this.#claims()) this.wake(claim);
    for (const csr of this.#views?.csrs.values() ?? [])
      if (pendingFor(csr)) this.#queue.enqueue(`csr ${csr.metadata.name}`);
  }

  /** The cluster's objects, or why its Nodes cannot be seen. Undefined while that is not known. */
  #sight(): Views | Denial | undefined {
    if (this.#fault || !this.#views || !this.#isKnown) return this.#fault;
    const fault = faultOf(this.#views.nodes);
    return fault ? { reason: "Unreachable", message: `The cluster's Nodes cannot be read. ${fault}.` } : this.#views;
  }

  async #tendClaim(key: string): Promise<Outcome> {
    const { context, ranges } = this.#shared;
    const [claim, cluster] = [context.claims.get(key), this.#sight()];
    if (!claim || !cluster || !this.#claims(nodeNameOf(claim)).includes(claim)) return done;
    if (!claim.metadata.deletionTimestamp) {
      const status = await keepNode(context, ranges, cluster, claim).catch((error: unknown) =>
        unseen(refusedBy(error)),
      );
      await reportNode(context, claim, status);
      const mayPass = "reason" in cluster || ["ClusterFailed", "PodRangesExhausted"].includes(status.reason ?? "");
      return mayPass ? recheckIn(probeMs.unreachable) : done;
    }
    const obstacle = awaitsDrain(claim) ? await leaveCluster(context, cluster, claim) : undefined;
    if (!obstacle) return done;
    await reportNode(context, claim, obstacle);
    return recheckIn(obstacle.reason === "Draining" ? drainMs.Draining : drainMs.otherwise);
  }

  async #tendCsr(name: string): Promise<Outcome> {
    const [views, csr] = [this.#sight(), this.#views?.csrs.get(name)];
    const pending = csr && pendingFor(csr);
    if (!pending) return done;
    if (!(views instanceof Views)) return recheckIn(probeMs.unreachable);
    for (const claim of this.#claims(pending.node))
      await answerRenewal(this.#shared.context, views, csr, pending.use, claim);
    return done;
  }

  async #tendNames(): Promise<void> {
    const [views, place] = [this.#sight(), this.#namesPlace()];
    if (!(views instanceof Views) || views.hostsName !== place.configMap) return;
    const written = this.#managed()?.status?.names ?? place;
    const isAsked = this.#isAsked();
    if (!isAsked || !sameJson(written, place)) await withdrawNames(views.client, written);
    if (isAsked) return this.#report(await publishNames(views, place), { names: place });
    await this.#report(namesCondition(false, "NotAsked", "No claim joins it, and spec.names is not set."), {
      names: undefined,
    });
    if (!this.#isWanted()) await this.#unwatch();
  }

  #report(wanted: WantedCondition, more: ManagedCluster["status"] = {}): Promise<void> {
    return retryingConflicts(async () => {
      const managed = this.#managed();
      if (!managed) return;
      const conditions = setConditions(managed.status?.conditions, [wanted]);
      await this.#shared.context.kube.updateStatus(managedClusters, managed, { ...more, conditions });
    });
  }
}

function unreachable(error: unknown): never {
  if (!(error instanceof ApiError)) throw error;
  throw new ClusterUnavailable(
    "Unreachable",
    `${error.message}. Check the cluster, and its kubeconfig's server and login.`,
  );
}
