import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeClusterctlFiles } from "@ingot/images";
import { findClusterApiManifests, findClusterApiPrograms, reservePort, startProcess } from "@ingot/local-cluster";
import type { LocalKubernetes, RunningProcess } from "@ingot/local-cluster";
import { createTlsIdentity } from "@ingot/pki";
import { parseAllDocuments } from "yaml";

interface Manifest {
  kind: string;
  metadata: { name: string; labels?: Record<string, string> };
  spec?: object;
  webhooks?: { clientConfig: { service: { path: string } } }[];
  rules?: { apiGroups: string[] }[];
}

async function manifestsIn(path: string): Promise<Manifest[]> {
  return parseAllDocuments(await readFile(path, "utf8")).flatMap((each) => (each.toJS() as Manifest | null) ?? []);
}

export async function applyAll({ run }: LocalKubernetes, items: object[], ...flags: string[]): Promise<void> {
  await run(
    ["apply", "--server-side", ...flags, "--filename=-"],
    JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  );
}

/** The core controller's own role, less its rights on every provider's kinds, so that `providerRole` must suffice. */
async function grantRights(kubernetes: LocalKubernetes, config: string, providerRole: string): Promise<string> {
  const [role] = await manifestsIn(join(config, "rbac/role.yaml"));
  if (!role) throw new Error("Cluster API's source has no role.");
  const rules = role.rules?.map((rule) => ({
    ...rule,
    apiGroups: rule.apiGroups.filter((group) => group !== "infrastructure.cluster.x-k8s.io"),
  }));
  await applyAll(kubernetes, [{ ...role, rules }]);
  await kubernetes.run(["create", "serviceaccount", "capi"]);
  // No controller manager runs to aggregate roles.
  for (const name of [role.metadata.name, providerRole]) {
    await kubernetes.run([
      "create",
      "clusterrolebinding",
      name,
      `--clusterrole=${name}`,
      "--serviceaccount=default:capi",
    ]);
  }
  const token = (await kubernetes.run(["create", "token", "capi"])).trim();
  const admin = JSON.parse(await readFile(kubernetes.kubeconfig, "utf8")) as { users: { name: string }[] };
  const path = `${kubernetes.kubeconfig}-capi`;
  await writeFile(
    path,
    JSON.stringify({ ...admin, users: admin.users.map(({ name }) => ({ name, user: { token } })) }),
  );
  return path;
}

/** Runs Cluster API's real core controller, with its CRDs and webhooks, as a process beside this API server. */
export async function startCore(
  kubernetes: LocalKubernetes,
  dir: string,
  providerRole: string,
): Promise<RunningProcess> {
  const [config, { manager }, webhookPort, healthPort, identity] = await Promise.all([
    findClusterApiManifests(),
    findClusterApiPrograms(),
    reservePort(),
    reservePort(),
    createTlsIdentity({ commonName: "capi", hosts: ["127.0.0.1"] }),
  ]);
  await mkdir(dir, { recursive: true });
  await writeFile(join(dir, "tls.crt"), identity.cert);
  await writeFile(join(dir, "tls.key"), identity.key);
  const caBundle = Buffer.from(identity.cert).toString("base64");
  const clientConfig = (path: string): object => ({ url: `https://127.0.0.1:${webhookPort}${path}`, caBundle });

  const bases = join(config, "crd/bases");
  const crds = await Promise.all((await readdir(bases)).map((file) => manifestsIn(join(bases, file))));
  const webhook = { conversionReviewVersions: ["v1"], clientConfig: clientConfig("/convert") };
  await kubernetes.applyCrds(
    crds.flat().map((crd) => ({
      ...crd,
      // As "clusterctl init" leaves them.
      metadata: { ...crd.metadata, labels: { "clusterctl.cluster.x-k8s.io": "" } },
      spec: { ...crd.spec, conversion: { strategy: "Webhook", webhook } },
    })),
  );

  const args = [
    `--kubeconfig=${await grantRights(kubernetes, config, providerRole)}`,
    ...[`--webhook-port=${webhookPort}`, `--webhook-cert-dir=${dir}`, `--health-addr=127.0.0.1:${healthPort}`],
    ...["--diagnostics-address=0", "--insecure-diagnostics"],
  ];
  const core = startProcess({ name: "Cluster API", command: manager, args, log: join(dir, "manager.log") });
  await core.ready(async () => {
    if (!(await fetch(`http://127.0.0.1:${healthPort}/readyz`)).ok) throw new Error("It is not ready.");
  });
  const admission = await manifestsIn(join(config, "webhook/manifests.yaml"));
  await applyAll(
    kubernetes,
    admission.map((each) => ({
      ...each,
      webhooks: each.webhooks?.map((hook) => ({ ...hook, clientConfig: clientConfig(hook.clientConfig.service.path) })),
    })),
  );
  return core;
}

/** Returns stdout, and fails with stderr. */
export type Clusterctl = (args: string[], variables?: Record<string, string>) => Promise<string>;

/** The real clusterctl, which knows Ingot's freshly generated files as the provider "ingot". */
export async function clusterctlIn(dir: string): Promise<Clusterctl> {
  const { clusterctl } = await findClusterApiPrograms();
  const url = join(await writeClusterctlFiles("localhost/ingot", dir), "infrastructure-components.yaml");
  const config = join(dir, "clusterctl.yaml");
  await writeFile(config, JSON.stringify({ providers: [{ name: "ingot", type: "InfrastructureProvider", url }] }));
  return (args, variables) =>
    new Promise((resolve, reject) => {
      const env = { HOME: dir, CLUSTERCTL_DISABLE_VERSIONCHECK: "true", ...variables };
      execFile(clusterctl, [...args, `--config=${config}`], { env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
        if (error) reject(new Error(`clusterctl failed: ${stderr}`));
        else resolve(stdout);
      });
    });
}
