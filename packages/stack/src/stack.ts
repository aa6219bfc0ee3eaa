import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { formatHostPort } from "@ingot/endpoint";
import { type Client, connect } from "@ingot/kube";
import { findIpxe, findProgram, findShim, startKubernetes, startNats } from "@ingot/local-cluster";
import type { LocalKubernetes, LocalNats } from "@ingot/local-cluster";
import { serveAssets, writeStandIns } from "./assets.ts";
import { ingotNamespace } from "./endpoints.ts";
import { type Flags, type ServiceName, serviceNames, type StackOptions, unattendedServiceNames } from "./options.ts";
import { type Person, tokenFor } from "./people.ts";
import { kubeconfigFor } from "./rbac.ts";
import { type Replica, replicaOf } from "./replica.ts";
import { seed } from "./seed.ts";
import { entryOf, serviceProcess, type ServiceProcess } from "./service-process.ts";
import { takeDir } from "./state-dir.ts";
import { installKinds } from "./webhooks.ts";
import { type Listeners, wire } from "./wiring.ts";

export type ProcessName = ServiceName | "etcd" | "kube-apiserver" | "nats-server";

export interface Stack extends AsyncDisposable {
  readonly dir: string;
  /** The namespace of Ingot's Leases and key Secrets. */
  readonly namespace: string;
  /** Each is host:port. */
  readonly addresses: Listeners & { nats: string; webhook: string; console: string };
  /** For the simulator's `createMachine`. */
  readonly network: Pick<Listeners, "dhcp" | "pxe" | "tftp">;
  /** The paths of the kubeconfig, kubectl and the audit log; a kubectl runner; the API server's stop and start. */
  readonly kubernetes: LocalKubernetes;
  readonly nats: LocalNats;
  /** An administrator's client. The audit log knows it as "ingot-stack". */
  readonly kube: Client;
  readonly services: Record<ServiceName, ServiceProcess>;
  /** The services that have been started, whether or not they run now. */
  started(): ServiceProcess[];
  /** Gives a person these rights in place of any that they had, and returns a bearer token of theirs. */
  tokenFor(person: Person): Promise<string>;
  /** Starts one more replica of a service, on free ports, and waits until it is ready. It stops with the stack. */
  addReplica(name: ServiceName, flags?: Flags): Promise<Replica>;
  /** The pids of the latest starts. A service that was never started is left out. */
  pids(): Record<ProcessName, number>;
  /** Starts one process again if it has ended, and waits until it is ready. */
  restart(name: ProcessName): Promise<void>;
}

/** Waits for work that holds nothing yet, or that disposing of the stack will end, unless `signal` aborts first. */
async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal?.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  return Promise.race([aborted.promise, work]).finally(() => signal?.removeEventListener("abort", abort));
}

/** Starts Kubernetes, NATS and the services, and resolves once all are ready. If it fails, nothing is left running. */
export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const { signal, environment } = options;
  const next = (step: string): void => {
    signal?.throwIfAborted();
    options.onProgress?.(step);
  };
  serviceNames.forEach(entryOf);
  await using undo = new AsyncDisposableStack();
  const dir = undo.use(await takeDir(options.dir)).path;
  await options.prepareDir?.(dir);

  // The first run downloads these, which is the one step too long to sit out after Ctrl-C.
  next("Finding etcd, kube-apiserver, kubectl, nats-server, helm, kustomize, iPXE and shim");
  const programs = (["etcd", "kube-apiserver", "kubectl", "nats-server"] as const).map((name) => findProgram(name));
  // Only machines with Secure Boot need it, and boot-service says that it is missing.
  const shim = findShim().catch(() => undefined);
  const found = Promise.all([findIpxe(), shim, findProgram("helm"), findProgram("kustomize"), ...programs]);
  const [ipxeDir, shimDir, helm, kustomize] = await unlessAborted(found, signal);

  next("Starting Kubernetes and NATS");
  const { durable, audit, large, apiServerFlags } = options;
  const kubernetes = undo.use(
    await startKubernetes({ dir: options.dir, durable, audit, large, flags: apiServerFlags }),
  );
  signal?.throwIfAborted();
  const nats = undo.use(await startNats({ dir: options.dir }));

  next("Installing Ingot's kinds");
  const kube = await connect({ name: "ingot-stack", kubeconfig: kubernetes.kubeconfig, qps: 1000, burst: 1000 });
  undo.defer(() => kube.close());
  const standIns = join(dir, "stand-ins");
  const files = environment ?? (await writeStandIns(join(standIns, "environment"), "Environment default"));
  const assets = undo.use(await serveAssets(files));
  const agentDir = options.agentDir ?? join(standIns, "agent");
  if (!options.agentDir) await writeStandIns(join(agentDir, "amd64"), "the agent");

  const logs = join(dir, "logs");
  await mkdir(logs, { recursive: true });
  const around = {
    dir,
    kubeconfigFor: kubeconfigFor.bind(undefined, kubernetes),
    natsUrl: nats.url,
    ipxeDir,
    shimDir,
    agentDir,
    renderers: { helm, kustomize },
  };
  const { listeners, flags } = await wire(options, { ...around, environmentUrls: assets.urls });
  await installKinds(kubernetes, kube, flags.controller);
  await seed(kube, { natsUrl: nats.url, assets, args: environment?.args });
  const services = byService((name) => serviceProcess(name, flags[name], logs));

  const { services: chosen = unattendedServiceNames } = options;
  next(`Starting ${chosen.join(", ")}`);
  const replicas: Replica[] = [];
  undo.defer(async () => {
    await Promise.all([...Object.values(services), ...replicas].map((service) => service.stop()));
  });
  await unlessAborted(Promise.all(chosen.map((name) => services[name].start())), signal);

  const starts: Record<ProcessName, () => Promise<void>> = {
    ...byService((name) => () => services[name].start()),
    etcd: kubernetes.startEtcd,
    "kube-apiserver": kubernetes.startApiServer,
    "nats-server": nats.start,
  };
  const startedNames = (): ServiceName[] => serviceNames.filter((name) => services[name].wasStarted);
  const parts = undo.move();
  return {
    dir,
    namespace: ingotNamespace,
    addresses: {
      ...listeners,
      nats: nats.address,
      webhook: `127.0.0.1:${flags.controller["webhook-port"]}`,
      console: addressOf(flags.console),
    },
    network: { dhcp: listeners.dhcp, pxe: listeners.pxe, tftp: listeners.tftp },
    kubernetes,
    nats,
    kube,
    services,
    started: () => startedNames().map((name) => services[name]),
    tokenFor: (person) => tokenFor(kubernetes, person),
    async addReplica(name, changes = {}) {
      const replica = await replicaOf(name, flags[name], changes, await mkdtemp(join(logs, "replica-")));
      replicas.push(replica);
      await replica.start();
      return replica;
    },
    pids: () => ({
      ...byService((name) => services[name].pid, startedNames()),
      ...kubernetes.pids(),
      "nats-server": nats.pid,
    }),
    restart: (name) => starts[name](),
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}

function addressOf({ "bind-address": bound, port }: Flags): string {
  const host = bound === "0.0.0.0" || bound === "::" ? "127.0.0.1" : String(bound);
  return formatHostPort({ host, port: Number(port) });
}

function byService<T>(
  make: (name: ServiceName) => T,
  names: readonly ServiceName[] = serviceNames,
): Record<ServiceName, T> {
  return Object.fromEntries(names.map((name) => [name, make(name)])) as Record<ServiceName, T>;
}
