import { join } from "node:path";
import { startFaultProxy, type FaultProxy } from "@ingot/kube/fault-proxy";
import { isRunning } from "@ingot/local-cluster";
import { machineServiceNames, startStack, type ServiceName, type Stack, type StackOptions } from "@ingot/stack";
import { writeShortLoaders } from "./short-loaders.ts";

export type Replica = Stack["services"][ServiceName];

export interface Installation extends AsyncDisposable {
  stack: Stack;
  /** Each service reaches the API server through its own proxy, with its own rights. */
  services: Record<ServiceName, { replicas: Replica[]; proxy: FaultProxy }>;
  /** The replicas that are down on purpose. */
  killed: Set<Replica>;
  /** The logs of the replicas that have ended by themselves. */
  crashed(): string[];
}

const twice: ServiceName[] = ["controller", "power-service"];

function flagsIn(dir: string): StackOptions["set"] {
  // A seed packs weeks of a hall's life into a minute, so the time-outs are cut to match.
  const timeout = { "server-reboot-timeout": "12s" };
  const loaders = join(dir, "loaders");
  return {
    controller: { ...timeout, "max-wipe-attempts": 12 },
    "agent-api": { ...timeout, "insecure-wipe": false },
    "boot-service": { "ipxe-dir": loaders, "shim-dir": loaders, "embed-script": false },
    "power-service": { "power-poll-interval": "8s" },
  };
}

/** The real stack, with second replicas of the services that share work by Leases. State and logs go in `dir`. */
export async function install(dir: string, signal: AbortSignal): Promise<Installation> {
  await using undo = new AsyncDisposableStack();
  await writeShortLoaders(join(dir, "loaders"));
  const proxies = undo.use(new AsyncDisposableStack());
  const stack = undo.use(await startStack({ dir, set: flagsIn(dir), signal }));

  async function behindProxy(name: ServiceName): Promise<[ServiceName, Installation["services"][ServiceName]]> {
    const proxy = proxies.use(await startFaultProxy(`${stack.kubernetes.kubeconfig}-${name}`));
    const [first, flags] = [stack.services[name], { kubeconfig: proxy.kubeconfig }];
    await first.stop();
    const [, second] = await Promise.all([first.start(flags), twice.includes(name) && stack.addReplica(name, flags)]);
    return [name, { replicas: second ? [first, second] : [first], proxy }];
  }

  const services = Object.fromEntries(
    await Promise.all(machineServiceNames.map(behindProxy)),
  ) as Installation["services"];
  const killed = new Set<Replica>();
  const parts = undo.move();
  return {
    stack,
    services,
    killed,
    crashed: () =>
      Object.values(services)
        .flatMap(({ replicas }) => replicas)
        .flatMap((replica) => (killed.has(replica) || isRunning(replica.pid) ? [] : replica.log)),
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}
