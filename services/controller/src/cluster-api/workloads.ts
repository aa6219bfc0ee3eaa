import type { MetalMachine } from "@ingot/api";
import { done, findCondition, KubeconfigError, recheckIn, secrets, secretText } from "@ingot/kube";
import type { Controller, Outcome } from "@ingot/kube";
import type { Part } from "@ingot/service";
import type { Context } from "../context.ts";
import type { Core } from "./core.ts";
import { Workload } from "./workload.ts";

/** The controller does not watch everybody's Secrets, so it looks again: sooner while a machine waits for its Node. */
const recheckMs = { waiting: 5000, settled: 60_000 };

/** A connection to each cluster that has servers, or the reason why there is none. Only the leader holds any. */
export class Workloads implements Part {
  readonly name = "workload clusters";
  readonly #context: Context;
  readonly #core: Core;
  readonly #wake: (metalMachine: MetalMachine) => void;
  readonly #controller: Controller;
  readonly #byCluster = new Map<string, Workload | string>();
  /** What each cluster's machines were last told. */
  readonly #faults = new Map<string, string | undefined>();

  constructor(context: Context, core: Core, wake: (metalMachine: MetalMachine) => void) {
    this.#context = context;
    this.#core = core;
    this.#wake = wake;
    this.#controller = context.controller({ name: "workload-clusters", reconcile: (key) => this.#reconcile(key) });
  }

  start(): Promise<void> {
    return this.#controller.start();
  }

  async stop(): Promise<void> {
    await this.#controller.stop();
    for (const key of [...this.#byCluster.keys()]) {
      await this.#replace(key, undefined);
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

  async #replace(key: string, next: Workload | string | undefined): Promise<void> {
    const before = this.#byCluster.get(key);
    if (next === undefined) {
      this.#byCluster.delete(key);
      this.#faults.delete(key);
    } else this.#byCluster.set(key, next);
    if (before !== next && before instanceof Workload) await before.close();
  }

  #open(key: string, kubeconfig: string | undefined): Workload | string {
    const secret = `Secret ${key}-kubeconfig`;
    if (kubeconfig === undefined)
      return `There is no ${secret} with the key value yet. The control plane provider makes it.`;
    const present = this.#byCluster.get(key);
    if (present instanceof Workload && present.kubeconfig === kubeconfig) return present;
    try {
      return new Workload(kubeconfig, (server, node) => {
        const { metalMachines } = this.#context;
        const affected = server === undefined ? this.#machinesOf(key) : metalMachines.byIndex("server", server);
        affected.forEach(this.#wake);
        const namesake = node && metalMachines.get({ namespace: key.replace(/\/.*/, ""), name: node });
        if (namesake) this.#wake(namesake);
      });
    } catch (error) {
      if (error instanceof KubeconfigError) return `The kubeconfig in ${secret} ${error.message}. Replace it.`;
      throw error;
    }
  }

  #machinesOf(key: string): MetalMachine[] {
    return this.#core.metalMachinesOf(this.#context.metalMachines, key);
  }

  async #reconcile(key: string): Promise<Outcome> {
    const machines = this.#machinesOf(key).filter(({ spec }) => spec.providerID);
    if (machines.length === 0) {
      await this.#replace(key, undefined);
      return done;
    }
    const secret = await this.#context.kube.get(secrets, `${key}-kubeconfig`);
    const workload = this.#open(key, secretText(secret, "value"));
    await this.#replace(key, workload);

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
