import { adminKubeconfigSecret, type ClusterKind, managedClusters, type ServerClaim } from "@ingot/api";
import { tenantControlPlanes } from "@ingot/api";
import { type Client, connectForeign, endpointIn, type ForeignEndpoint, KubeconfigError } from "@ingot/kube";
import { Locks, secrets, secretText } from "@ingot/kube";
import { nodeEndpointOf } from "./tenants.ts";

export interface ClusterRef {
  kind: ClusterKind;
  namespace: string;
  name: string;
}

export const clusterKey = ({ kind, namespace, name }: ClusterRef): string => `${kind}/${namespace}/${name}`;

export function parseClusterKey(key: string): ClusterRef {
  const [kind, namespace = "", name = ""] = key.split("/");
  return { kind: kind as ClusterKind, namespace, name };
}

/** The cluster that a claim is a node of, if any. */
export function clusterOf({ metadata, spec }: ServerClaim): ClusterRef | undefined {
  return spec.node && { ...spec.node.clusterRef, namespace: metadata.namespace ?? "" };
}

/** The message has the remedy. `get` never finds a cluster Unreachable, since it does not ask it. */
export class ClusterUnavailable extends Error {
  override readonly name = "ClusterUnavailable";
  readonly reason: "ClusterNotFound" | "KubeconfigMissing" | "KubeconfigRefused" | "Unreachable";

  constructor(reason: ClusterUnavailable["reason"], message: string) {
    super(message);
    this.reason = reason;
  }
}

export interface RemoteCluster {
  /** The same object for as long as the kubeconfig is the same. It is closed when that changes. */
  client: Client;
  /** How its nodes reach it. */
  endpoint: ForeignEndpoint;
}

interface Source {
  secret: { name: string; key: string };
  remedy: string;
  nodeEndpoint?: string | undefined;
}

/**
 * A client for each other cluster. Getting one asks only the cluster that Ingot runs in, and each has connections and a
 * rate limit of its own, so one that is unreachable delays no other.
 */
export class ClusterClients {
  readonly name = "the clients of other clusters";
  readonly #kube: Client;
  readonly #open = new Map<string, RemoteCluster & { kubeconfig: string }>();
  readonly #locks = new Locks();

  constructor(kube: Client) {
    this.#kube = kube;
  }

  start(): void {
    // Clients are made on demand.
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((key) => this.close(parseClusterKey(key))));
  }

  /** Reads the kubeconfig anew, since nobody watches every namespace's Secrets. Rejects with ClusterUnavailable. */
  get(ref: ClusterRef): Promise<RemoteCluster> {
    return this.#locks.run(clusterKey(ref), async () => {
      try {
        return await this.#connect(ref, await this.#sourceOf(ref));
      } catch (error) {
        if (error instanceof ClusterUnavailable) await this.close(ref);
        throw error;
      }
    });
  }

  async close(ref: ClusterRef): Promise<void> {
    const open = this.#open.get(clusterKey(ref));
    this.#open.delete(clusterKey(ref));
    await open?.client.close();
  }

  async #sourceOf({ kind, namespace, name }: ClusterRef): Promise<Source> {
    if (kind === "Cluster") {
      return { secret: { name: `${name}-kubeconfig`, key: "value" }, remedy: "The control plane provider makes it." };
    }
    if (kind === "TenantControlPlane") return this.#tenantSource(namespace, name);
    const { spec } = (await this.#kube.get(managedClusters, { namespace, name })) ?? {};
    if (!spec)
      throw new ClusterUnavailable("ClusterNotFound", `There is no ManagedCluster ${namespace}/${name}. Create it.`);
    return { secret: spec.kubeconfigSecretRef, remedy: "Create it.", nodeEndpoint: spec.nodeEndpoint };
  }

  async #tenantSource(namespace: string, name: string): Promise<Source> {
    const label = `TenantControlPlane ${namespace}/${name}`;
    const tenant = await this.#kube.get(tenantControlPlanes, { namespace, name });
    if (!tenant) throw new ClusterUnavailable("ClusterNotFound", `There is no ${label}. Create it.`);
    const { initialized, controlPlaneEndpoint } = tenant.status ?? {};
    if (!initialized || !controlPlaneEndpoint) {
      throw new ClusterUnavailable("Unreachable", `${label} has not started yet. Its Ready condition says why.`);
    }
    return {
      secret: { name: adminKubeconfigSecret(name), key: "admin.svc" },
      remedy: "control-plane-service makes it.",
      nodeEndpoint: `https://${nodeEndpointOf(tenant.spec, controlPlaneEndpoint)}`,
    };
  }

  async #connect(ref: ClusterRef, { secret, remedy, nodeEndpoint }: Source): Promise<RemoteCluster> {
    const label = `Secret ${ref.namespace}/${secret.name}`;
    const kubeconfig = secretText(
      await this.#kube.get(secrets, { namespace: ref.namespace, name: secret.name }),
      secret.key,
    );
    if (kubeconfig === undefined) {
      throw new ClusterUnavailable(
        "KubeconfigMissing",
        `There is no ${label} with the key ${secret.key} yet. ${remedy}`,
      );
    }
    let open = this.#open.get(clusterKey(ref));
    if (open?.kubeconfig !== kubeconfig) {
      await this.close(ref);
      try {
        const client = connectForeign(kubeconfig, { name: this.#kube.name, qps: 20, burst: 50 });
        this.#open.set(clusterKey(ref), (open = { kubeconfig, client, endpoint: endpointIn(kubeconfig) }));
      } catch (error) {
        if (!(error instanceof KubeconfigError)) throw error;
        throw new ClusterUnavailable("KubeconfigRefused", `The kubeconfig in ${label} ${error.message}. Replace it.`);
      }
    }
    const { client, endpoint } = open;
    return { client, endpoint: nodeEndpoint ? { ...endpoint, server: nodeEndpoint, serverName: undefined } : endpoint };
  }
}
