import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { apiClient, applyCrd } from "./api-client.ts";
import { writeCredentials } from "./credentials.ts";
import { etcdIn, etcdUrl } from "./etcd.ts";
import { stateDir } from "./folders.ts";
import { lockState } from "./lock.ts";
import { reservePort } from "./ports.ts";
import { findProgram } from "./programs/find.ts";
import { restartable } from "./restartable.ts";

export interface KubernetesOptions {
  /** State is kept in `dir`/kubernetes. Without it, state is temporary and never synced to disk. */
  dir?: string;
  /** False spares etcd its syncs, for a `dir` that will not be opened again. */
  durable?: boolean;
  /** Record every write in `auditLog`. */
  audit?: boolean;
  /** Set it up for thousands of machines, at the cost of memory. */
  large?: boolean;
  /** More for kube-apiserver. */
  flags?: string[];
}

export interface LocalKubernetes extends AsyncDisposable {
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
  /** The bearer token in that. Each run has a new one. */
  readonly token: string;
  /** The path of kubectl. */
  readonly kubectl: string;
  readonly url: string;
  /** The path of a file with one JSON audit event, at Metadata level, per completed write of this run. */
  readonly auditLog?: string;
  /** Runs kubectl and returns its stdout. Fails with its stderr. */
  readonly run: (args: readonly string[], input?: string) => Promise<string>;
  /** Applies CustomResourceDefinitions and waits until they are served. */
  readonly applyCrds: (crds: readonly object[]) => Promise<void>;
  /** Kills the API server, as a crash would. etcd keeps running. */
  readonly stopApiServer: () => Promise<void>;
  /** Starts it again on the same port. */
  readonly startApiServer: () => Promise<void>;
  /** Starts etcd again if it has died. */
  readonly startEtcd: () => Promise<void>;
  /** The pids of the latest starts. */
  readonly pids: () => { etcd: number; "kube-apiserver": number };
}

const apiServerFlags = [
  `--etcd-servers=${etcdUrl}`,
  "--bind-address=127.0.0.1",
  "--advertise-address=127.0.0.1",
  // The default reconciler refuses a loopback address.
  "--endpoint-reconciler-type=none",
  // Streamed lists need progress requests, which etcd 3.4 lacks.
  "--feature-gates=WatchList=false",
  "--authorization-mode=RBAC",
  "--service-account-issuer=https://kubernetes.default.svc",
  "--service-cluster-ip-range=10.96.0.0/16",
  // A webhook's Service is then found to have no endpoints. Otherwise its cluster IP is dialled, off this machine.
  "--enable-aggregator-routing",
  // No controller manager runs, so no namespace has a default service account.
  "--disable-admission-plugins=ServiceAccount",
];

const largeFlags = [
  // etcd keeps every version of an object until then, and a busy fleet writes 100 MB of them a minute.
  "--etcd-compaction-interval=2m",
  "--max-requests-inflight=1600",
  "--max-mutating-requests-inflight=800",
];

/**
 * Go collects garbage each time its heap doubles. The limit makes it try harder again as memory runs short. Only the API
 * server comes near it.
 */
function largeEnv(): NodeJS.ProcessEnv {
  return { GOGC: "300", GOMEMLIMIT: String(Math.floor(process.availableMemory() / 2)) };
}

const auditPolicy = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [{ level: "Metadata", verbs: ["create", "update", "patch", "delete", "deletecollection"] }],
};

/** Starts a real etcd and kube-apiserver on loopback. There are no nodes, and nothing collects garbage. */
export async function startKubernetes(options: KubernetesOptions = {}): Promise<LocalKubernetes> {
  const { dir, durable = dir !== undefined, audit = false, large = false, flags = [] } = options;
  const env = large ? largeEnv() : {};
  const [etcdPath, command, kubectl, port] = await Promise.all([
    findProgram("etcd"),
    findProgram("kube-apiserver"),
    findProgram("kubectl"),
    reservePort(),
  ]);
  await using undo = new AsyncDisposableStack();
  const state = undo.use(stateDir(dir, "kubernetes")).path;
  undo.use(await lockState(state));

  const etcd = etcdIn(state, etcdPath, { durable, env });
  undo.defer(etcd.stop);
  await etcd.start();

  const url = `https://127.0.0.1:${port}`;
  const credentials = await writeCredentials(state, url);
  const api = apiClient(url, credentials);
  const auditFlags = audit ? await prepareAudit(state) : [];
  const args = [
    ...apiServerFlags,
    `--secure-port=${port}`,
    ...credentials.flags,
    ...auditFlags,
    ...(large ? largeFlags : []),
    ...flags,
  ];
  const log = join(state, "kube-apiserver.log");
  // It keeps no state, and after SIGTERM it would wait a minute for open watches.
  const apiServer = restartable({ name: "kube-apiserver", command, args, env, cwd: state, log, grace: 0 }, async () => {
    await api("/readyz");
    await api("/api/v1/namespaces/default");
  });
  undo.defer(apiServer.stop);
  await apiServer.start();

  const parts = undo.move();
  const kubectlFlags = [`--kubeconfig=${credentials.kubeconfig}`, `--cache-dir=${join(state, "kubectl-cache")}`];
  return {
    kubeconfig: credentials.kubeconfig,
    token: credentials.token,
    kubectl,
    url,
    auditLog: audit ? join(state, "audit.log") : undefined,
    run: (kubectlArgs, input) => runKubectl(kubectl, [...kubectlFlags, ...kubectlArgs], input),
    async applyCrds(crds) {
      await Promise.all(crds.map((crd) => applyCrd(api, crd)));
    },
    stopApiServer: apiServer.stop,
    startApiServer: apiServer.start,
    startEtcd: etcd.start,
    pids: () => ({ etcd: etcd.pid(), "kube-apiserver": apiServer.pid() }),
    [Symbol.asyncDispose]: () => parts.disposeAsync(),
  };
}

async function prepareAudit(dir: string): Promise<string[]> {
  await writeFile(join(dir, "audit-policy.json"), JSON.stringify(auditPolicy));
  await writeFile(join(dir, "audit.log"), "", { mode: 0o600 });
  // The size is in megabytes. Rotating at the default of 100 would hide writes from whoever counts them.
  return ["--audit-policy-file=audit-policy.json", "--audit-log-path=audit.log", "--audit-log-maxsize=10000"];
}

function runKubectl(kubectl: string, args: string[], input = ""): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(kubectl, args, { maxBuffer: 256 * 1024 * 1024 }, (error, stdout, stderr) => {
      // The error's own message repeats the arguments, which may hold a Secret's value.
      if (error) reject(new Error(`kubectl failed: ${stderr.trim() || String(error.signal ?? error.code)}`));
      else resolve(stdout);
    });
    // kubectl may exit without reading its input; its exit status tells.
    child.stdin?.on("error", () => undefined).end(input);
  });
}
