import { crds, type Environment, environments, type Server, serverBindings, servers } from "@ingot/api";
import { keySecrets } from "@ingot/fleet";
import { type Client, connect, namespaces, secretData, secrets } from "@ingot/kube";
import { annotationsFor } from "@ingot/lifecycle";
import { type LocalKubernetes, startKubernetes, tempDir } from "@ingot/local-cluster";
import { type KeyRing, newTokenKey } from "@ingot/pki/tokens";
import { kubeconfigFor } from "@ingot/stack/rbac";
import { type BootFolders, writeBootFolders } from "./boot-folders.ts";

export const pin = "p".repeat(43);

interface TestMachine {
  name: string;
  uuid: string;
  mac: string;
  /** The path and query with which its iPXE asks what to boot. */
  ask: string;
}

interface MachineOptions {
  uuid?: string;
  spec?: Partial<Server["spec"]>;
  /** Hands the server out, as the controller would. */
  allocated?: { className?: string; installed?: boolean };
}

export interface Site extends AsyncDisposable, BootFolders {
  dir: string;
  kubernetes: LocalKubernetes;
  kube: Client;
  ring: KeyRing;
  /** What every replica needs. */
  flags: Record<string, string>;
  addMachine(options?: MachineOptions): Promise<TestMachine>;
  addEnvironment(name: string, spec: Environment["spec"]): Promise<Environment>;
}

/** A cluster with what the controller would have put there, and the folders that boot-service reads. */
export async function startSite(): Promise<Site> {
  const dir = tempDir();
  const kubernetes = await startKubernetes();
  await kubernetes.applyCrds(crds);
  const kube = await connect({ name: "test", kubeconfig: kubernetes.kubeconfig });
  const ring = [newTokenKey()];
  const { boot } = keySecrets;
  await kube.create(namespaces, { metadata: { name: "ingot-system" } });
  await kube.create(secrets, {
    metadata: { name: boot.name, namespace: "ingot-system" },
    data: secretData({ [boot.ring]: JSON.stringify(ring), [boot.pins]: pin }),
  });
  const folders = await writeBootFolders(dir.path);
  let count = 0;

  return {
    ...folders,
    dir: dir.path,
    kubernetes,
    kube,
    ring,
    flags: {
      kubeconfig: await kubeconfigFor(kubernetes, "boot-service"),
      "ipxe-dir": folders.ipxeDir,
      "agent-dir": folders.agentDir,
    },
    addMachine: (options = {}) => addMachine(kube, ++count, options),
    addEnvironment: (name, spec) => kube.create(environments, { metadata: { name }, spec }),
    async [Symbol.asyncDispose]() {
      await kube.close();
      await kubernetes[Symbol.asyncDispose]();
      await dir[Symbol.asyncDispose]();
    },
  };
}

async function addMachine(kube: Client, number: number, options: MachineOptions): Promise<TestMachine> {
  const digits = number.toString(16).padStart(2, "0");
  const name = `1a2b3c4d-5e6f-4a8b-9c0d-0000000000${digits}`;
  const mac = `52:54:00:00:00:${digits}`;
  const { uuid = name, spec, allocated } = options;
  const server = await kube.create(servers, {
    metadata: { name },
    spec: { accepted: true, hardware: { system: { uuid }, network: { interfaces: [{ mac }] } }, ...spec },
  });
  if (allocated) {
    const { uid } = server.metadata;
    const allocation = `allocation-${number}`;
    const serverClassRef = allocated.className === undefined ? undefined : { name: allocated.className };
    await kube.create(serverBindings, {
      metadata: { name },
      spec: { metalMachineRef: { name: "owner" }, serverClassRef, allocation, serverUID: uid },
    });
    const since = new Date().toISOString();
    const holder = { server: uid, allocation, owner: "default/owner", disks: 1, since, restarts: 0 };
    const annotations = annotationsFor({ holder, installed: allocated.installed ? { allocation } : null });
    await kube.swap(servers, server, { annotations });
  }
  return { name, uuid, mac, ask: `/ipxe?uuid=${uuid}&mac=${mac.replaceAll(":", "-")}&arch=x86_64` };
}
