import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { LocalKubernetes } from "@ingot/local-cluster";
import { parse } from "yaml";
import { ingotNamespace } from "./endpoints.ts";
import type { Flags, ServiceName } from "./options.ts";

type Rules = Partial<Record<"cluster" | "namespace" | "bmcSecrets" | "defaultNamespace", object[]>>;

const rbacGroup = "rbac.authorization.k8s.io";

async function rulesOf(service: ServiceName): Promise<Rules> {
  const file = join("charts/ingot/charts", service, "rbac.yaml");
  // Searches upwards, because this code runs both from its source and from bundles at other depths.
  for (let dir = import.meta.dirname; dir !== dirname(dir); dir = dirname(dir)) {
    if (existsSync(join(dir, file))) return parse(await readFile(join(dir, file), "utf8")) as Rules;
  }
  throw new Error(`Cannot find ${file}. Install Ingot again.`);
}

/** The ServiceAccount, roles and bindings that the chart gives a service that has these flags. */
export async function rbacObjects(service: ServiceName, flags: Flags = {}): Promise<object[]> {
  const rules = await rulesOf(service);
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

/** Gives a service the rights that its chart does, and returns the path of a kubeconfig that has only those. */
export async function kubeconfigFor(
  kubernetes: LocalKubernetes,
  service: ServiceName,
  flags: Flags = {},
): Promise<string> {
  const list = { apiVersion: "v1", kind: "List", items: await rbacObjects(service, flags) };
  await kubernetes.run(
    ["apply", "--server-side", "--force-conflicts", "--validate=false", "--filename=-"],
    JSON.stringify(list),
  );
  const namespace = `--namespace=${flags.namespace ?? ingotNamespace}`;
  const token = (await kubernetes.run(["create", "token", `ingot-${service}`, namespace, "--duration=8760h"])).trim();

  const admin = JSON.parse(await readFile(kubernetes.kubeconfig, "utf8")) as { users: { name: string }[] };
  const path = `${kubernetes.kubeconfig}-${service}`;
  const users = admin.users.map(({ name }) => ({ name, user: { token } }));
  await writeFile(path, JSON.stringify({ ...admin, users }), { mode: 0o600 });
  return path;
}
