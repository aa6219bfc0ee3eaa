import { join } from "node:path";
import { crds } from "@ingot/api";
import { keySecrets } from "@ingot/fleet";
import { type Client, connect, namespaces, secretData, secrets } from "@ingot/kube";
import { reservePort, startKubernetes, startNats, startProcess } from "@ingot/local-cluster";
import type { LocalKubernetes, LocalNats, RunningProcess } from "@ingot/local-cluster";
import { newTokenKey } from "@ingot/pki/tokens";
import { kubeconfigFor } from "@ingot/stack/rbac";

export const ring = [newTokenKey()];

export interface Surroundings {
  cluster: LocalKubernetes;
  nats: LocalNats;
  kube: Client;
  kubeconfig: string;
}

/** Kubernetes and NATS with no controller, so that objects stay as a test writes them. */
export async function startSurroundings(parts: AsyncDisposableStack): Promise<Surroundings> {
  const cluster = parts.use(await startKubernetes({ audit: true }));
  const nats = parts.use(await startNats());
  await cluster.applyCrds(crds);
  const kube = await connect({ name: "test", kubeconfig: cluster.kubeconfig });
  parts.defer(() => kube.close());
  for (const name of ["ingot-system", "team"]) await kube.create(namespaces, { metadata: { name } });
  await kube.create(secrets, {
    metadata: { namespace: "ingot-system", name: keySecrets.boot.name },
    data: secretData({ [keySecrets.boot.ring]: JSON.stringify(ring), [keySecrets.boot.pins]: "p".repeat(43) }),
  });
  return { cluster, nats, kube, kubeconfig: await kubeconfigFor(cluster, "metadata-service") };
}

export async function startService(
  parts: AsyncDisposableStack,
  { kubeconfig, nats }: Surroundings,
  ...more: string[]
): Promise<{ service: RunningProcess; base: string; health: string }> {
  const port = await reservePort();
  const health = `127.0.0.1:${await reservePort()}`;
  const flags = { kubeconfig, "nats-url": nats.url, "health-addr": health, port };
  const args = [join(import.meta.dirname, "main.ts"), "--bind-address=127.0.0.1", "--log-level=debug", ...more];
  args.push(...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`));
  const service = parts.use(startProcess({ name: "metadata-service", command: process.execPath, args }));
  await service.ready(async () => {
    const response = await fetch(`http://${health}/readyz`);
    if (!response.ok) throw new Error(await response.text());
  });
  return { service, base: `http://127.0.0.1:${port}`, health };
}
