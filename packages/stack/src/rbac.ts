import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { LocalKubernetes } from "@ingot/local-cluster";
import { parse } from "yaml";
import { ingotNamespace } from "./endpoints.ts";
import type { Flags, ServiceName } from "./options.ts";

type Rules = Partial<Record<"cluster" | "namespace" | "bmcSecrets" | "defaultNamespace", object[]>>;

export const rbacGroup = "rbac.authorization.k8s.io";

/** Parses a YAML file of the subcharts. */
export async function readChartFile(path: string): Promise<unknown> {
  const file = join("charts/ingot/charts", path);
  // Searches upwards, because this code runs both from its source and from bundles at other depths.
  for (let dir = import.meta.dirname; dir !== dirname(dir); dir = dirname(dir)) {
    if (existsSync(join(dir, file))) return parse(await readFile(join(dir, file), "utf8"));
  }
  throw new Error(`Cannot find ${file}. Install Ingot again.`);
}

/** The ServiceAccount, roles and bindings that the chart gives a service that has these flags. */
export async function rbacObjects(service: ServiceName, flags: Flags = {}): Promise<object[]> {
  const rules = (await readChartFile(`${service}/rbac.yaml`)) as Rules;
  const account = { name: `ingot-${service}`, namespace: String(flags.namespace ?? ingotNamespace) };
  const natsSecret = flags["nats-auth-secret"];
  const natsRule = {
    apiGroups: [""],
    resources: ["secrets"],
    resourceNames: [natsSecret],
    verbs: ["get", "list", "watch"],
  };

  const grant = (suffix: string, namespace: string | undefined, granted: object[] = []): object[] => {
    const kind = namespace === undefined ? "ClusterRole" : "Role";
    const shared = { apiVersion: `${rbacGroup}/v1`, metadata: { name: account.name + suffix, namespace } };
    const roleRef = { apiGroup: rbacGroup, kind, name: shared.metadata.name };
    const binding = { ...shared, kind: `${kind}Binding`, roleRef, subjects: [{ kind: "ServiceAccount", ...account }] };
    return granted.length > 0 ? [{ ...shared, kind, rules: granted }, binding] : [];
  };
  const bmcNamespace = String(flags["bmc-secret-namespace"] ?? "default");
  const homes = new Set([account.namespace, ...(rules.bmcSecrets ? [bmcNamespace] : [])]);
  return [
    ...[...homes].map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } })),
    { apiVersion: "v1", kind: "ServiceAccount", metadata: account },
    ...grant("", undefined, rules.cluster),
    ...grant("", account.namespace, [...(rules.namespace ?? []), ...(natsSecret ? [natsRule] : [])]),
    ...grant("-bmc-secrets", bmcNamespace, rules.bmcSecrets),
    ...grant("-default", "default", rules.defaultNamespace),
  ];
}

export async function applyAll(kubernetes: LocalKubernetes, items: object[]): Promise<void> {
  await kubernetes.run(
    ["apply", "--server-side", "--force-conflicts", "--validate=false", "--filename=-"],
    JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  );
}

/** A ServiceAccount's token that outlasts any run. */
export async function longLivedToken(kubernetes: LocalKubernetes, namespace: string, name: string): Promise<string> {
  return (await kubernetes.run(["create", "token", name, `--namespace=${namespace}`, "--duration=8760h"])).trim();
}

/** Gives a service the rights that its chart does, and returns the path of a kubeconfig that has only those. */
export async function kubeconfigFor(
  kubernetes: LocalKubernetes,
  service: ServiceName,
  flags: Flags = {},
): Promise<string> {
  await applyAll(kubernetes, await rbacObjects(service, flags));
  const token = await longLivedToken(kubernetes, String(flags.namespace ?? ingotNamespace), `ingot-${service}`);

  const admin = JSON.parse(await readFile(kubernetes.kubeconfig, "utf8")) as { users: { name: string }[] };
  const path = `${kubernetes.kubeconfig}-${service}`;
  const users = admin.users.map(({ name }) => ({ name, user: { token } }));
  await writeFile(path, JSON.stringify({ ...admin, users }), { mode: 0o600 });
  return path;
}
