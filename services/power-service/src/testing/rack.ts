import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { crds, serverBindings, servers, type PowerRequest, type Server, type ServerStatus } from "@ingot/api";
import { readMachine } from "@ingot/fleet";
import { connect, type Client } from "@ingot/kube";
import { annotationsFor, wantedPower, type RecordChange } from "@ingot/lifecycle";
import { reservePort, startKubernetes, startProcess, type RunningProcess } from "@ingot/local-cluster";
import { emptyChassis, type Chassis } from "@ingot/simulator";
import { kubeconfigFor } from "@ingot/stack/rbac";

/** Each is named for what the rules then want of the machine's power. */
export type Purpose = "nothing" | "off" | "on" | "cycle" | "read" | "keep on";

export interface Rack extends AsyncDisposable {
  kube: Client;
  /** Starts a replica of the real service. */
  serve(...flags: string[]): Promise<RunningProcess & { metrics(): Promise<string> }>;
  /** An accepted Server with no BMC yet. */
  add(purpose: Purpose, status?: ServerStatus): Promise<string>;
  /** Plays the controller: asks for what the rules want, or would want of a Server with `spec`, which it then sets. */
  request(name: string, spec: Partial<Server["spec"]>): Promise<PowerRequest | undefined>;
  status(name: string): Promise<ServerStatus>;
  /** How many writes to the Server the API server has taken from power-service. */
  writes(name: string): Promise<number>;
  clear(): Promise<void>;
}

/** A chassis that notes what it is told: "on", "off" and "pxe". `isRunning` is its power button. */
export function chassisThatIs(power: "on" | "off"): Chassis & { log: string[]; isRunning: boolean } {
  return {
    ...emptyChassis(),
    log: [],
    isRunning: power === "on",
    isOn() {
      return this.isRunning;
    },
    setPower(on) {
      this.isRunning = on;
      this.log.push(on ? "on" : "off");
    },
    setBootDevice(device) {
      this.log.push(device);
    },
  };
}

function recordsFor(purpose: Purpose, server: string): RecordChange {
  const since = new Date().toISOString();
  const wipe = { server, id: "w1", cause: "Released", allocation: "", since, restarts: 0, maxAttempts: 3 } as const;
  switch (purpose) {
    case "nothing":
      return { inspection: { server, found: "an installed system" } };
    case "off":
    case "read":
      return { clean: { server, order: "w1", run: "r1", cause: "Accepted", time: since, disks: [] } };
    case "on":
    case "cycle":
      return { wipe: { ...wipe, restartFirst: purpose === "cycle" } };
    case "keep on":
      return { holder: { server, allocation: "a1", owner: "default/web", disks: 1, since, restarts: 0 } };
  }
}

export async function startRack(): Promise<Rack> {
  const cluster = await startKubernetes({ audit: true });
  await cluster.applyCrds(crds);
  const kube = await connect({ name: "test", kubeconfig: cluster.kubeconfig, qps: 500, burst: 500 });
  const kubeconfig = await kubeconfigFor(cluster, "power-service", { namespace: "default" });

  return {
    kube,
    async serve(...flags) {
      const health = `127.0.0.1:${await reservePort()}`;
      const main = new URL("../main.ts", import.meta.url).pathname;
      const args = [main, `--kubeconfig=${kubeconfig}`, `--health-addr=${health}`, "--namespace=default"];
      const replica = startProcess({ name: "power-service", command: process.execPath, args: [...args, ...flags] });
      await replica.ready(async () => {
        if (!(await fetch(`http://${health}/readyz`)).ok) throw new Error("not ready");
      });
      return { ...replica, metrics: async () => (await fetch(`http://${health}/metrics`)).text() };
    },

    async add(purpose, status) {
      const name = randomUUID();
      const hardware = { system: { uuid: name } };
      const { uid } = (await kube.create(servers, { metadata: { name }, spec: { accepted: true, hardware } })).metadata;
      await kube.patch(servers, name, { metadata: { annotations: annotationsFor(recordsFor(purpose, uid)) } });
      if (purpose === "read") await kube.patchStatus(servers, name, { restingSince: "w1" });
      if (purpose === "read" || purpose === "keep on") {
        const spec = { metalMachineRef: { namespace: "default", name: "web" }, allocation: "a1", serverUID: uid };
        await kube.create(serverBindings, { metadata: { name }, spec });
      }
      if (status) await kube.patchStatus(servers, name, status);
      return name;
    },

    async request(name, spec) {
      const machine = await readMachine(kube, name);
      if (!machine) throw new Error(`There is no Server ${name}.`);
      const { server } = machine;
      const wanted = wantedPower({ ...machine, server: { ...server, spec: { ...server.spec, ...spec } } });
      const number = (server.status?.powerRequest?.number ?? 0) + 1;
      const powerRequest = wanted && { number, action: wanted.action, purpose: wanted.purpose };
      if (powerRequest) await kube.patchStatus(servers, name, { powerRequest });
      await kube.patch(servers, name, { spec });
      return powerRequest;
    },

    status: async (name) => (await kube.get(servers, name))?.status ?? {},

    async writes(name) {
      const lines = (await readFile(cluster.auditLog ?? "", "utf8")).split("\n");
      const marks = [`/servers/${name}`, '"userAgent":"ingot-power-service'];
      return lines.filter((line) => marks.every((mark) => line.includes(mark))).length;
    },

    async clear() {
      await Promise.all((await kube.list(servers)).map((server) => kube.delete(servers, server)));
    },

    async [Symbol.asyncDispose]() {
      await kube.close();
      await cluster[Symbol.asyncDispose]();
    },
  };
}
