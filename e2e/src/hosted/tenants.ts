import { randomUUID } from "node:crypto";
import { adminKubeconfigSecret, type TenantControlPlane, tenantControlPlanes } from "@ingot/api";
import {
  type Client,
  connectForeign,
  type Draft,
  findCondition,
  type MergePatch,
  secrets,
  secretText,
} from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";

type Spec = TenantControlPlane["spec"];

export const namespace = "default";

/** Streamed lists need progress requests, which etcd 3.4 lacks. */
export const forOldEtcd = "--feature-gates=WatchList=false";

/** What a test does with the TenantControlPlanes of one namespace. */
export class Tenants implements AsyncDisposable {
  readonly #kube: Client;
  readonly #timeout: number;
  readonly #clients: Client[] = [];

  constructor(kube: Client, timeout = 90_000) {
    this.#kube = kube;
    this.#timeout = timeout;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#clients.map((client) => client.close()));
  }

  /** Gives its name. */
  async create(spec: MergePatch<Spec> = {}, name = `t${randomUUID().slice(0, 8)}`): Promise<string> {
    const draft = {
      metadata: { namespace, name },
      spec: { ...spec, kubernetes: { version: "v1.34.3", ...spec.kubernetes } },
    };
    await this.#kube.create(tenantControlPlanes, draft as Draft<TenantControlPlane>);
    return name;
  }

  async get(name: string): Promise<TenantControlPlane> {
    const tenant = await this.#kube.get(tenantControlPlanes, { namespace, name });
    if (!tenant) throw new Error(`There is no tenant ${name}.`);
    return tenant;
  }

  edit(name: string, spec: MergePatch<Spec>): Promise<TenantControlPlane> {
    return this.#kube.patch(tenantControlPlanes, { namespace, name }, { spec });
  }

  annotate(name: string, key: string, value: string | null): Promise<TenantControlPlane> {
    return this.#kube.patch(tenantControlPlanes, { namespace, name }, { metadata: { annotations: { [key]: value } } });
  }

  /** Waits for its Ready condition to have this reason for its present spec, and for `also` to hold of it. */
  says(
    name: string,
    reason: string,
    also: (tenant: TenantControlPlane) => boolean = () => true,
  ): Promise<TenantControlPlane & { message: string }> {
    const look = async (): Promise<TenantControlPlane & { message: string }> => {
      const tenant = await this.get(name);
      const ready = findCondition(tenant.status?.conditions, "Ready");
      const isCurrent = tenant.status?.observedGeneration === tenant.metadata.generation;
      if (isCurrent && ready?.reason === reason && also(tenant)) return { ...tenant, message: ready.message ?? "" };
      throw new Error(
        `Expected ${reason}, but ${name} says ${JSON.stringify(ready)}, with ${JSON.stringify(tenant.status?.storage)}`,
      );
    };
    return eventually(look, { timeout: this.#timeout });
  }

  async remove(name: string): Promise<void> {
    await this.#kube.delete(tenantControlPlanes, { namespace, name });
    const isGone = async (): Promise<void> => {
      const tenant = await this.#kube.get(tenantControlPlanes, { namespace, name });
      if (tenant)
        throw new Error(`${name} is still there: ${JSON.stringify(findCondition(tenant.status?.conditions, "Ready"))}`);
    };
    await eventually(isGone, { timeout: this.#timeout });
  }

  /** The files of its Secret NAME-SUFFIX. */
  async files(name: string, suffix: string): Promise<Record<string, string>> {
    const secret = await this.#kube.get(secrets, { namespace, name: `${name}-${suffix}` });
    return Object.fromEntries(Object.keys(secret?.data ?? {}).map((key) => [key, secretText(secret, key) ?? ""]));
  }

  /** With its admin kubeconfig as that is now. */
  async client(name: string, key = "admin.svc"): Promise<Client> {
    const kubeconfig = secretText(await this.#kube.get(secrets, { namespace, name: adminKubeconfigSecret(name) }), key);
    const client = connectForeign(kubeconfig ?? "", { name: "test", qps: 1000, burst: 1000 });
    this.#clients.push(client);
    return client;
  }
}
