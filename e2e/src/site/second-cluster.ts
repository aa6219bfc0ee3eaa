import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { managedClusters } from "@ingot/api";
import { type Client, connect, connectForeign, nodes, secretData, secrets, timestamp } from "@ingot/kube";
import { findProgram, type LocalKubernetes, startKubernetes, startProcess, tempDir } from "@ingot/local-cluster";
import { createTlsIdentity } from "@ingot/pki";
import type { Machine } from "@ingot/simulator";
import { configFile } from "./config-file.ts";

interface Kubeconfig {
  users: { name: string; user: object }[];
}

/** A real API server that confines nodes, and a real controller manager that signs CSRs and counts disruption budgets. */
export class SecondCluster implements AsyncDisposable {
  readonly kubernetes: LocalKubernetes;
  readonly kube: Client;
  /** PEM */
  readonly ca: string;
  readonly #parts: AsyncDisposableStack;

  private constructor(kubernetes: LocalKubernetes, kube: Client, ca: string, parts: AsyncDisposableStack) {
    this.kubernetes = kubernetes;
    this.kube = kube;
    this.ca = ca;
    this.#parts = parts;
  }

  static async start(): Promise<SecondCluster> {
    await using undo = new AsyncDisposableStack();
    const dir = undo.use(tempDir()).path;
    const [cert, key] = [join(dir, "ca.crt"), join(dir, "ca.key")];
    const ca = await createTlsIdentity({ commonName: "second-cluster", isAuthority: true });
    await Promise.all([writeFile(cert, ca.cert), writeFile(key, ca.key)]);
    const flags = [
      `--client-ca-file=${cert}`,
      "--authorization-mode=Node",
      "--enable-admission-plugins=NodeRestriction",
    ];
    const kubernetes = undo.use(await startKubernetes({ flags }));
    const args = [
      ...[`--kubeconfig=${kubernetes.kubeconfig}`, "--leader-elect=false", "--secure-port=0"],
      "--controllers=certificatesigningrequest-signing-controller,disruption-controller",
      ...[`--cluster-signing-cert-file=${cert}`, `--cluster-signing-key-file=${key}`],
    ];
    const name = "kube-controller-manager";
    undo.use(startProcess({ name, command: await findProgram(name), args, cwd: dir }));
    const kube = undo.adopt(await connect({ name: "test", kubeconfig: kubernetes.kubeconfig }), (each) => each.close());
    return new SecondCluster(kubernetes, kube, ca.cert, undo.move());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#parts.disposeAsync();
  }

  kubeconfig(): Promise<string> {
    return readFile(this.kubernetes.kubeconfig, "utf8");
  }

  /** Makes it a ManagedCluster of another cluster's namespace `default`, with just the rights that the manual lists. */
  async register(home: Client, name: string): Promise<void> {
    const { run } = this.kubernetes;
    const manual = await readFile(join(import.meta.dirname, "../../../docs/nodes.md"), "utf8");
    await run(["apply", "--filename=-"], /^apiVersion: rbac[^`]+/m.exec(manual)?.[0]);
    await run(["create", "serviceaccount", name]);
    await run(["create", "clusterrolebinding", name, "--clusterrole=ingot", `--serviceaccount=default:${name}`]);
    const users = [{ name: "admin", user: { token: (await run(["create", "token", name])).trim() } }];
    const value = JSON.stringify({ ...(JSON.parse(await this.kubeconfig()) as Kubeconfig), users });
    const metadata = { namespace: "default", name };
    await home.create(secrets, { metadata, data: secretData({ value }) });
    await home.create(managedClusters, { metadata, spec: { kubeconfigSecretRef: { name, key: "value" } } });
  }

  /** Stands for the machine's kubelet: it logs in with what is on its disk, and reports its Node as Ready. */
  async startKubelet(machine: Machine): Promise<{ name: string; kube: Client }> {
    const read = (file: string): Promise<string> => configFile(machine, `node/${file}`);
    const [config, pem, flags] = await Promise.all([read("kubelet.conf"), read("client.pem"), read("ingot.env")]);
    const user = { "client-certificate-data": btoa(pem), "client-key-data": btoa(pem) };
    const kubeconfig: Kubeconfig = { ...(JSON.parse(config) as Kubeconfig), users: [{ name: "node", user }] };
    const kube = this.#parts.adopt(connectForeign(JSON.stringify(kubeconfig), { name: "kubelet" }), (each) =>
      each.close(),
    );
    const name = /--hostname-override=([^ "]+)/.exec(flags)?.[1] ?? "";
    await kube.patchStatus(nodes, name, {
      conditions: [{ type: "Ready", status: "True", lastHeartbeatTime: timestamp() }],
      addresses: machine.quirks.addresses.map((cidr) => ({ type: "InternalIP", address: cidr.replace(/\/.*/, "") })),
    });
    return { name, kube };
  }
}
