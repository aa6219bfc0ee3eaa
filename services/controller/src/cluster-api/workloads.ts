import type { MetalMachine } from "@ingot/api";
import { ClusterClients, type ClusterRef, ClusterUnavailable, parseClusterKey } from "@ingot/clusters";
import { done, findCondition, recheckIn } from "@ingot/kube";
import type { Controller, Outcome } from "@ingot/kube";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import type { Core } from "./core.ts";
import { Workload } from "./workload.ts";

/** The controller does not watch everybody's Secrets, so it looks again: sooner while a machine waits for its Node. */
const recheckMs = { waiting: 5000, settled: 60_000 };

const refOf = (key: string): ClusterRef => parseClusterKey(`Cluster/${key}`);

/** A connection to each cluster that has servers, or the reason why there is none. Only the leader holds any. */
export class Workloads implements Part {
  readonly name = "workload clusters";
  readonly #context: Context;
  readonly #core: Core;
  readonly #wake: (metalMachine: MetalMachine) => void;
  readonly #controller: Controller;
  readonly #clients: ClusterClients;
  readonly #byCluster = new Map<string, Workload | string>();
  /** What each cluster's machines were last told. */
  readonly #faults = new Map<string, string | undefined>();

  constructor(context: Context, core: Core, wake: (metalMachine: MetalMachine) => void) {
    this.#context = context;
    this.#core = core;
    this.#wake = wake;
    this.#clients = new ClusterClients(context.kube);
    this.#controller = context.controller({ name: "workload-clusters", reconcile: (key) => this.#reconcile(key) });
  }

  start(): Promise<void> {
    return this.#controller.start();
  }

  async stop(): Promise<void> {
    await this.#controller.stop();
    for (const key of [...this.#byCluster.keys()]) {
      await this.#close(key);
      this.#controller.enqueue(key);
    }
  }

  /** Connects on first use, and wakes its machines when there is an answer. */
  of(metalMachine: MetalMachine): Workload | string | undefined {
    const key = this.#core.clusterKeyOf(metalMachine);
    if (key === undefined) return "It belongs to no Cluster, so its Node cannot be found.";
    const workload = this.#byCluster.get(key);
    if (workload === undefined) this.#controller.enqueue(key);
    else if (!isLinked(metalMachine)) this.#controller.enqueue(key, recheckMs.waiting);
    return workload;
  }

  census(): { reachable: number; unreachable: number } {
    const reachable = [...this.#byCluster.values()].filter((each) => typeof each !== "string" && each.reachable).length;
    return { reachable, unreachable: this.#byCluster.size - reachable };
  }

  #close(key: string): Promise<void> {
    this.#byCluster.delete(key);
    this.#faults.delete(key);
    return this.#clients.close(refOf(key));
  }

  async #open(key: string): Promise<Workload | string> {
    try {
      const { client } = await this.#clients.get(refOf(key));
      const present = this.#byCluster.get(key);
      if (present instanceof Workload && present.client === client) return present;
      return new Workload(client, (server, node) => {
        const { metalMachines } = this.#context;
        const affected = server === undefined ? this.#machinesOf(key) : metalMachines.byIndex("server", server);
        affected.forEach(this.#wake);
        const namesake = node && metalMachines.get({ namespace: key.replace(/\/.*/, ""), name: node });
        if (namesake) this.#wake(namesake);
      });
    } catch (error) {
      if (error instanceof ClusterUnavailable) return error.message;
      throw error;
    }
  }

  #machinesOf(key: string): MetalMachine[] {
    return this.#core.metalMachinesOf(this.#context.metalMachines, key);
  }

  async #reconcile(key: string): Promise<Outcome> {
    const machines = this.#machinesOf(key).filter(({ spec }) => spec.providerID);
    if (machines.length === 0) {
      await this.#close(key);
      return done;
    }
    const workload = await this.#open(key);
    this.#byCluster.set(key, workload);

    if (workload instanceof Workload) workload.retry();
    const fault = workload instanceof Workload ? workload.fault : workload;
    if (fault !== this.#faults.get(key)) machines.forEach(this.#wake);
    this.#faults.set(key, fault);
    return recheckIn(machines.every(isLinked) ? recheckMs.settled : recheckMs.waiting);
  }
}

function isLinked({ status }: MetalMachine): boolean {
  return findCondition(status?.conditions, "ProviderSet")?.status === "True";
}
