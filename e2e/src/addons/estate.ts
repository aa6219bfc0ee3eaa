import { type Addon, type AddonCompliance, addonCompliances, addonLabel, addons } from "@ingot/api";
import {
  type ClusterAddon,
  clusterAddons,
  type Condition,
  type Kind,
  type KubeObject,
  managedClusters,
} from "@ingot/api";
import { type Client, configMaps, connect, findCondition, type MergePatch, secretData, secrets } from "@ingot/kube";
import { eventually, type LocalKubernetes, startKubernetes } from "@ingot/local-cluster";
import type { StackOptions } from "@ingot/stack";
import { auditedWrites } from "../site/audit.ts";
import { kubeconfigOf } from "../site/cluster-api.ts";
import { Site } from "../site/site.ts";
import { type Files, yamlOf } from "./sources.ts";

export const namespace = "default";

type Status = NonNullable<ClusterAddon["status"]>;
type Language = "lua" | "openAPI" | "cel";

const writer = "ingot-addon-service";

/** addon-service on one real API server, and a second one for it to install on. Neither runs any pod. */
export class Estate implements AsyncDisposable {
  readonly site: Site;
  readonly kube: Client;
  readonly workload: LocalKubernetes;
  /** An administrator of `workload`. */
  readonly there: Client;
  readonly #parts: AsyncDisposableStack;
  readonly #kubeconfigs = new Map<LocalKubernetes, Promise<string>>();

  private constructor(site: Site, workload: LocalKubernetes, there: Client, parts: AsyncDisposableStack) {
    this.site = site;
    this.kube = site.kube;
    this.workload = workload;
    this.there = there;
    this.#parts = parts;
  }

  static async open(options: StackOptions = {}): Promise<Estate> {
    await using undo = new AsyncDisposableStack();
    const workload = undo.use(await startKubernetes({ audit: true }));
    const site = undo.use(await Site.open({ services: ["addon-service"], audit: true, ...options }));
    const there = undo.adopt(await connect({ name: "test", kubeconfig: workload.kubeconfig }), (each) => each.close());
    return new Estate(site, workload, there, undo.move());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#parts.disposeAsync();
  }

  /** A ManagedCluster, by default with the label that `addon` and `policy` select by. Many can be one API server. */
  async cluster(
    name: string,
    {
      labels = { case: name },
      on = this.workload,
      within = namespace,
    }: { labels?: Record<string, string>; on?: LocalKubernetes; within?: string } = {},
  ): Promise<void> {
    const metadata = { namespace: within, name };
    const kubeconfig = this.#kubeconfigs.get(on) ?? kubeconfigOf(on);
    this.#kubeconfigs.set(on, kubeconfig);
    await this.kube.create(secrets, { metadata, data: secretData({ value: await kubeconfig }) });
    const network = { podRanges: ["10.9.0.0/16"], serviceRanges: ["10.8.0.0/16"] };
    await this.kube.create(managedClusters, {
      metadata: { ...metadata, labels },
      spec: { kubeconfigSecretRef: { name, key: "value" }, network },
    });
  }

  async relabel(name: string, labels: Record<string, string | null>): Promise<void> {
    await this.kube.patch(managedClusters, { namespace, name }, { metadata: { labels } });
  }

  /** Makes or replaces a ConfigMap: of these manifests, of these files, or of an archive. */
  async source(name: string, content: object[] | Files | Buffer): Promise<void> {
    const values = Buffer.isBuffer(content)
      ? { binaryData: { "all.tgz": content.toString("base64") } }
      : { data: Array.isArray(content) ? { "all.yaml": yamlOf(...content) } : content };
    await this.kube.apply(configMaps, { metadata: { namespace, name }, ...values });
  }

  /** By default it takes the ConfigMap of its name to the cluster of its name, into a namespace of its name. */
  addon(name: string, spec: Partial<Addon["spec"]> = {}, within = namespace): Promise<Addon> {
    const plain = (spec.helm ?? spec.kustomize) ? {} : { manifests: [{ kind: "ConfigMap", name }] };
    const whole = { clusterSelector: `case=${name}`, targetNamespace: name, ...plain, ...spec } as Addon["spec"];
    return this.kube.create(addons, { metadata: { namespace: within, name }, spec: whole });
  }

  edit(name: string, spec: MergePatch<Addon["spec"]>): Promise<Addon> {
    return this.kube.patch(addons, { namespace, name }, { spec });
  }

  /** An AddonCompliance for the cluster of its name, which reads the ConfigMap NAME-policy. */
  async policy(
    name: string,
    language: Language,
    text?: string,
    spec: Partial<AddonCompliance["spec"]> = {},
  ): Promise<void> {
    if (text !== undefined) await this.source(`${name}-policy`, { rules: text });
    const refs = { [`${language}ValidationRefs`]: [{ kind: "ConfigMap", namespace, name: `${name}-policy` }] };
    const whole = { clusterSelector: `case=${name}`, ...refs, ...spec } as AddonCompliance["spec"];
    await this.kube.create(addonCompliances, { metadata: { name }, spec: whole });
  }

  placements(name: string): Promise<ClusterAddon[]> {
    return this.kube.list(clusterAddons, { labelSelector: `${addonLabel}=${name}` });
  }

  /** Waits for the Addon's only ClusterAddon to be Ready for this reason, and for `also` not to throw. */
  says(
    name: string,
    reason: string,
    also?: (status: Status & { message: string }) => void,
  ): Promise<Status & { message: string }> {
    return eventually(async () => {
      const [placement, ...others] = await this.placements(name);
      const addon = placement && (await this.kube.get(addons, { namespace: placement.metadata.namespace, name }));
      const ready = findCondition(placement?.status?.conditions, "Ready");
      if (
        others.length > 0 ||
        ready?.reason !== reason ||
        placement?.status?.addonGeneration !== addon?.metadata.generation
      ) {
        throw new Error(
          `Expected ${reason}, but ${name} says ${JSON.stringify([placement, ...others].map((each) => each?.status))}`,
        );
      }
      const status = { ...placement?.status, message: ready.message ?? "" };
      also?.(status);
      return status;
    });
  }

  /** The same for the Ready condition of an Addon or AddonCompliance. */
  sums<T extends KubeObject & { status?: { conditions?: Condition[] } }>(
    kind: Kind<T>,
    name: string,
    reason: string,
    also?: (status: T["status"]) => void,
  ): Promise<T["status"]> {
    return eventually(async () => {
      const { status } = (await this.kube.get(kind, { namespace, name })) ?? {};
      if (findCondition(status?.conditions, "Ready")?.reason !== reason)
        throw new Error(`Expected ${reason}, but ${name} says ${JSON.stringify(status)}`);
      also?.(status);
      return status;
    });
  }

  async remove(name: string): Promise<void> {
    await this.kube.delete(addons, { namespace, name });
    await eventually(async () => {
      if (await this.kube.get(addons, { namespace, name }))
        throw new Error(JSON.stringify(await this.placements(name)));
    });
  }

  /** The names of the ConfigMaps in a namespace of the workload cluster, each with its colour. */
  async colours(within: string): Promise<Record<string, string | undefined>> {
    const found = await this.there.list(configMaps, { namespace: within });
    return Object.fromEntries(found.map(({ metadata, data }) => [metadata.name, data?.colour]));
  }

  /** All that the service has ever tried to write on a cluster, by the API server's own account. */
  async writes(kubernetes = this.workload): Promise<string[]> {
    const own = (await auditedWrites({ kubernetes })).filter((each) => each.writer === writer);
    return own.map(({ verb, resource, name }) => [verb, resource, name].join(" "));
  }

  /** Ends a Job there, as its controller would. */
  async endJob(within: string, name: string, outcome: "Complete" | "Failed"): Promise<void> {
    const now = new Date().toISOString();
    const types = [outcome === "Complete" ? "SuccessCriteriaMet" : "FailureTarget", outcome];
    const status = {
      conditions: types.map((type) => ({ type, status: "True" })),
      ...{ startTime: now, ...(outcome === "Complete" && { completionTime: now }) },
    };
    await this.setStatus(within, `job/${name}`, status);
  }

  async setStatus(within: string, object: string, status: object): Promise<void> {
    await this.workload.run([
      "patch",
      "-n",
      within,
      object,
      "--subresource=status",
      "--type=merge",
      "-p",
      JSON.stringify({ status }),
    ]);
  }
}
