import { randomUUID } from "node:crypto";
import { capiMachines, clusterNameLabel, finalizers, metalMachines, serverBindings, servers } from "@ingot/api";
import type { Condition, MetalMachine, Server, ServerBinding } from "@ingot/api";
import { findCondition, secretData, secrets, timestamp, type Client } from "@ingot/kube";
import { eventually, type LocalKubernetes } from "@ingot/local-cluster";
import { provider, providerCrd, sideroCrds, sideroDeployments, sideroNamespace, sideroWebhooks } from "./manifests.ts";

interface Allocation {
  /** Who saw the install end: Talos over SideroLink, or only the search for its Node. */
  installed: "reported" | "joined" | false;
  /** Also makes a Machine and its bootstrap Secret, which takes Cluster API's CRDs. */
  config?: string;
}

const isTrue = (type: string): Condition => ({ type, status: "True", lastTransitionTime: timestamp() });

/** Stands in for Sidero: it writes the objects that Sidero's controllers would, and runs none of their code. */
export class Sidero {
  readonly #cluster: LocalKubernetes;
  readonly #kube: Client;

  constructor(cluster: LocalKubernetes, kube: Client) {
    this.#cluster = cluster;
    this.#kube = kube;
  }

  async apply(...items: object[]): Promise<void> {
    const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
    await this.#cluster.run(
      ["apply", "--server-side", "--force-conflicts", "--field-manager=clusterctl", "--validate=false", "-f", "-"],
      list,
    );
  }

  async install(): Promise<void> {
    await this.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: sideroNamespace } }, ...sideroCrds);
    await this.#cluster.applyCrds([providerCrd]);
    await eventually(() =>
      Promise.all([this.#kube.list(servers), this.#kube.list(serverBindings), this.#kube.list(metalMachines)]),
    );
    await this.apply(provider("sidero"), ...sideroDeployments);
  }

  /** From now on its webhooks are asked, and do not answer. */
  async stop(): Promise<void> {
    await this.apply(...sideroWebhooks);
    const probe = JSON.stringify({
      apiVersion: "metal.sidero.dev/v1alpha2",
      kind: "Server",
      metadata: { name: "probe" },
      spec: { accepted: false },
    });
    await eventually(async () => {
      const answer = await this.#cluster
        .run(["create", "--dry-run=server", "--validate=false", "-f", "-"], probe)
        .catch(String);
      if (!answer.includes("failed calling webhook")) throw new Error(`Sidero's webhook is not asked yet: ${answer}`);
    });
  }

  async register(name: string, spec: Server["spec"], isClean = false): Promise<Server> {
    const server = await this.#kube.create(servers, { metadata: { name, finalizers: [finalizers.server] }, spec });
    return this.#kube.patchStatus(servers, server, { ready: isClean, inUse: false, isClean });
  }

  async allocate(server: Server, { installed, config }: Allocation): Promise<MetalMachine> {
    const kube = this.#kube;
    const { name } = server.metadata;
    const metadata = {
      namespace: "default",
      name: `node-${randomUUID().slice(0, 8)}`,
      labels: { [clusterNameLabel]: "old" },
    };
    const ownerReferences = [];
    if (config !== undefined) {
      await kube.create(secrets, { metadata, data: secretData({ value: config }) });
      const infrastructureRef = { apiGroup: metalMachines.group, kind: metalMachines.kind, name: metadata.name };
      const spec = { clusterName: "old", bootstrap: { dataSecretName: metadata.name }, infrastructureRef };
      const { apiVersion, kind, metadata: made } = await kube.create(capiMachines("v1beta2"), { metadata, spec });
      ownerReferences.push({ apiVersion, kind, name: made.name, uid: made.uid, controller: true });
    }
    const owner = await kube.create(metalMachines, {
      metadata: { ...metadata, ownerReferences, finalizers: [finalizers.metalMachine] },
      spec: { providerID: `sidero://${name}`, serverRef: { kind: "Server", name }, serverClassRef: { name: "any" } },
    });
    const { namespace, uid } = owner.metadata;
    const binding = await kube.create(serverBindings, {
      metadata: { name, labels: metadata.labels },
      spec: {
        metalMachineRef: { kind: owner.kind, namespace, name: metadata.name, uid },
        serverClassRef: { name: "any" },
      },
    });

    const reported = (type: string): Condition[] => (installed === "reported" ? [isTrue(type)] : []);
    await kube.patchStatus(serverBindings, binding, { ready: true, conditions: reported("TalosInstalled") });
    await kube.patchStatus(servers, server, {
      ready: true,
      inUse: true,
      isClean: false,
      conditions: reported("PXEBooted"),
    });
    return kube.patchStatus(metalMachines, owner, {
      ready: true,
      conditions: installed ? [isTrue("ProviderSet")] : [],
    });
  }

  /** What Sidero's reconciler and boot route would do to the server as it is now. */
  async verdictOn(name: string): Promise<string> {
    const server = await this.#kube.get(servers, name);
    if (!server) throw new Error(`There is no Server ${name}.`);
    return verdict(server, await this.#kube.get(serverBindings, name));
  }
}

function verdict({ spec, status }: Server, binding: ServerBinding | undefined): string {
  if (binding) return findCondition(status?.conditions, "PXEBooted") ? "boots from disk" : "installs";
  if (!spec.accepted) return "leaves alone";
  return status?.isClean ? "hands out" : "wipes";
}
