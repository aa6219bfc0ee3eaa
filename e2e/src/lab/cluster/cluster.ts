import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Client, connect } from "@ingot/kube";
import { findProgram } from "@ingot/local-cluster";
import { command } from "../command.ts";
import { labContext } from "../context.ts";
import { ip, type LabNetwork } from "../network.ts";
import { addOns } from "./add-ons.ts";
import { podRangeOf, SERVICE_RANGE } from "./addresses.ts";
import { startControlPlane } from "./control-plane.ts";
import { type ClusterNode, type NodePlace, startNode } from "./node.ts";

const NODES = [1, 2];

export interface Cluster extends AsyncDisposable {
  nodes: ClusterNode[];
  /** The path of an administrator's kubeconfig. */
  kubeconfig: string;
  /** An administrator's client. */
  kube: Client;
  kubectl(...args: string[]): Promise<string>;
}

/** Two nodes on the lab's switch, with DNS. The suite can reach every pod and Service. Call it once in a suite. */
export async function startCluster(network: LabNetwork): Promise<Cluster> {
  const { dir } = labContext();
  const places: NodePlace[] = [];
  for (const number of NODES) {
    const name = `node-${number}`;
    places.push({ name, address: await network.addHost(name), podRange: podRangeOf(number) });
  }
  await addRoutes(places);

  await using undo = new AsyncDisposableStack();
  const controlPlane = undo.use(await startControlPlane(network.host));
  const { kubeconfig } = controlPlane;
  const nodes = await Promise.all(places.map(async (place) => undo.use(await startNode(place, controlPlane))));
  const kubectl: Cluster["kubectl"] = async (...args) =>
    command(await findProgram("kubectl"), args, { KUBECONFIG: kubeconfig, KUBECACHEDIR: join(dir, "kubectl-cache") });

  const manifest = join(dir, "add-ons.json");
  await writeFile(manifest, JSON.stringify(addOns));
  await kubectl("create", "--filename", manifest);
  for (const { name } of nodes) {
    await kubectl("wait", `node/${name}`, "--for=create", "--timeout=5m");
    await kubectl("wait", `node/${name}`, "--for=condition=Ready", "--timeout=5m");
  }
  await kubectl("--namespace=kube-system", "rollout", "status", "deployment/coredns", "--timeout=5m");

  const kube = await connect({ name: "ingot-lab", kubeconfig, qps: 1000, burst: 1000 });
  undo.defer(() => kube.close());
  const parts = undo.move();
  return { nodes, kubeconfig, kube, kubectl, [Symbol.asyncDispose]: () => parts.disposeAsync() };
}

async function addRoutes(places: NodePlace[]): Promise<void> {
  for (const { name, address, podRange } of places) {
    // It leads nowhere, but a packet for a Service needs some route before its address is translated.
    await ip(`-n ${name} route add default dev eth0`);
    await ip(`route add ${podRange} via ${address}`);
    for (const other of places)
      if (other.name !== name) await ip(`-n ${other.name} route add ${podRange} via ${address}`);
  }
  // The API server, which runs in the suite's namespace, calls webhooks by this route.
  await ip(`route add ${SERVICE_RANGE} via ${places[0]?.address ?? ""}`);
}
