import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { get } from "node:https";
import { dirname, join } from "node:path";
import { type Kind, type KubeObject, tenantLabel } from "@ingot/api";
import { pods, services } from "@ingot/clusters";
import { type Client, controller, keyOf, secrets, secretText } from "@ingot/kube";
import { findKine, findProgram, type RunningProcess, startProcess } from "@ingot/local-cluster";

interface Container {
  name: string;
  image: string;
  args: string[];
  env?: { name: string; value: string }[];
  envFrom?: { secretRef: { name: string } }[];
  volumeMounts?: { name: string; mountPath: string }[];
}

interface Volume {
  name: string;
  downwardAPI?: { items: { path: string; fieldRef: { fieldPath: string } }[] };
  projected?: { sources: { secret: { name: string; items: { key: string; path: string }[] } }[] };
}

export interface Deployment extends KubeObject {
  spec: {
    replicas: number;
    template: {
      metadata: { annotations: Record<string, string> };
      spec: { containers: Container[]; initContainers?: Container[]; volumes: Volume[] };
    };
  };
  status?: Record<string, number>;
}

export const deployments: Kind<Deployment> = {
  group: "apps",
  version: "v1",
  kind: "Deployment",
  plural: "deployments",
  namespaced: true,
};

/** On a tenant's Deployment: the containers that are to be run, with commas between them. */
export const runAnnotation = "test.ingot.dev/run";

function isReady(address: string): Promise<void> {
  return new Promise((resolve, reject) => {
    get(`https://${address}:6443/readyz`, { rejectUnauthorized: false, agent: false }, (response) => {
      response.resume();
      if (response.statusCode === 200) resolve();
      else reject(new Error(`it answers ${response.statusCode ?? 0}`));
    }).on("error", reject);
  });
}

/**
 * Stands in for the Deployment controller and the kubelet, which need root. It runs a tenant's real programs as plain
 * processes, once however many replicas it has, at its Service's address. That must be a loopback address.
 */
export class PodRunner implements AsyncDisposable {
  readonly #kube: Client;
  readonly #dir: string;
  readonly #running = new Map<string, { template: string; processes: RunningProcess[] }>();
  readonly #parts = new AsyncDisposableStack();

  private constructor(kube: Client, dir: string) {
    this.#kube = kube;
    this.#dir = dir;
  }

  static async start(kube: Client, dir: string): Promise<PodRunner> {
    const runner = new PodRunner(kube, dir);
    const cache = kube.cache(deployments, { labelSelector: tenantLabel });
    const log = { debug: () => undefined, info: () => undefined, warn: console.warn, error: console.error };
    const queue = controller({ name: "pod-runner", log, reconcile: (key) => runner.#follow(key, cache.get(key)) });
    cache.onChange((now, before) => queue.enqueue(keyOf(now ?? before ?? { name: "" })));
    runner.#parts.defer(async () => {
      await Promise.all([cache.stop(), queue.stop()]);
    });
    await Promise.all([cache.start(), queue.start()]);
    return runner;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#parts.disposeAsync();
    await Promise.all([...this.#running.keys()].map((key) => this.#stop(key)));
  }

  async #stop(key: string): Promise<void> {
    await Promise.all(this.#running.get(key)?.processes.map((each) => each.stop({ grace: 0 })) ?? []);
    this.#running.delete(key);
    await this.#kube.delete(pods, key);
  }

  async #follow(key: string, deployment: Deployment | undefined): Promise<void> {
    const chosen = deployment?.metadata.annotations?.[runAnnotation]?.split(",");
    if (!deployment || !chosen) return this.#stop(key);
    const { replicas, template } = deployment.spec;
    let seen = deployment;
    const report = async (count: number): Promise<void> => {
      const counts = ["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"];
      seen = await this.#kube.updateStatus(deployments, seen, {
        observedGeneration: deployment.metadata.generation,
        ...Object.fromEntries(counts.map((name) => [name, count || undefined])),
      });
    };
    if (replicas === 0 || this.#running.get(key)?.template !== JSON.stringify(template)) {
      await this.#stop(key);
      await report(0);
      if (replicas > 0) await this.#start(deployment, chosen);
    }
    if (replicas > 0) await report(replicas);
  }

  async #start(deployment: Deployment, chosen: string[]): Promise<void> {
    const { namespace, name, labels } = deployment.metadata;
    const { template } = deployment.spec;
    const address = (await this.#kube.get(services, { namespace, name }))?.spec?.clusterIPs?.[0] ?? "";
    if (!address.startsWith("127.")) throw new Error(`Service ${name} is not on loopback.`);
    const pod = { metadata: { namespace, name, labels }, spec: { containers: [{ name, image: "none" }] } };
    await this.#kube.create(pods, pod);
    const processes: RunningProcess[] = [];
    this.#running.set(keyOf(deployment), { template: "", processes });
    for (const container of [...(template.spec.initContainers ?? []), ...template.spec.containers]) {
      if (!chosen.includes(container.name)) continue;
      const started = await this.#run(deployment, container, address);
      processes.push(started);
      if (container.name === "kube-apiserver") await started.ready(() => isReady(address));
    }
    this.#running.set(keyOf(deployment), { template: JSON.stringify(template), processes });
  }

  async #run(
    { metadata: { namespace }, spec }: Deployment,
    container: Container,
    address: string,
  ): Promise<RunningProcess> {
    const { name, envFrom = [], env = [], volumeMounts = [] } = container;
    const root = await mkdtemp(join(this.#dir, `${name}-`));
    const ownLoopback = (text: string): string => text.replace(/127\.0\.0\.1(?=:(6443|2379)\b)/, address);
    let args = container.args.map(ownLoopback);
    for (const { name: volume, mountPath } of volumeMounts) {
      args = args.map((each) => each.replace(`=${mountPath}`, `=${root}${mountPath}`));
      const source = spec.template.spec.volumes.find((each) => each.name === volume);
      const put = async (path: string, text = ""): Promise<void> => {
        await mkdir(dirname(join(root, mountPath, path)), { recursive: true });
        await writeFile(join(root, mountPath, path), ownLoopback(text));
      };
      for (const { secret } of source?.projected?.sources ?? []) {
        const found = await this.#kube.get(secrets, { namespace, name: secret.name });
        for (const { key, path } of secret.items) await put(path, secretText(found, key));
      }
      for (const { path, fieldRef } of source?.downwardAPI?.items ?? []) {
        await put(path, spec.template.metadata.annotations[fieldRef.fieldPath.split("'")[1] ?? ""]);
      }
    }
    const config = envFrom[0] && (await this.#kube.get(secrets, { namespace, name: envFrom[0].secretRef.name }));
    const expanded = (text: string): string =>
      text.replace(/\$\((\w+)\)/g, (_, key: string) => secretText(config, key) ?? "");
    const here = { kine: [], "kube-apiserver": [`--bind-address=${address}`] }[name] ?? [
      "--secure-port=0",
      "--leader-elect=false",
    ];
    return startProcess({
      name,
      command: await (name === "kine" ? findKine() : findProgram(name as "kube-apiserver")),
      args: [...args, ...here],
      env: Object.fromEntries(env.map((each) => [each.name, expanded(each.value)])),
      cwd: root,
      log: join(root, "log"),
    });
  }
}
