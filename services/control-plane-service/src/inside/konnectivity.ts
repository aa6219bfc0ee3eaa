import type { TenantControlPlane } from "@ingot/api";
import { daemonSets, deployments } from "../kinds.ts";
import { commandLine, confined, konnectivityImage, unprivileged } from "../programs.ts";
import { users } from "../users.ts";
import { binding, critical, serviceAccount, user, type Wanted, wanted, workload } from "./wanted.ts";

const name = "konnectivity-agent";
const tokenDir = "/var/run/secrets/konnectivity";
const healthPort = 8134;

/** Without `mode`, it gives the agents in both forms, for whoever removes what is not wanted. */
export function konnectivityObjects(
  { spec }: TenantControlPlane,
  registry: string,
  host: string,
  mode?: string,
): Wanted[] {
  const { server, agent } = spec.addons?.konnectivity ?? {};
  const args = {
    "proxy-server-host": host,
    "proxy-server-port": server?.port,
    "ca-cert": "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt",
    "service-account-token-path": `${tokenDir}/token`,
    "admin-server-port": 8133,
    "health-server-port": healthPort,
    // In a rollout the new servers come before the old ones go, and an agent that counted enough would miss them.
    "sync-forever": true,
  };
  const container = {
    ...{
      name,
      image: konnectivityImage(spec, registry, "agent"),
      resources: agent?.resources,
      securityContext: confined,
    },
    args: commandLine(args, agent?.extraArgs),
    livenessProbe: { httpGet: { port: healthPort, path: "/healthz" }, initialDelaySeconds: 30, timeoutSeconds: 10 },
    volumeMounts: [{ name: "token", mountPath: tokenDir, readOnly: true }],
  };
  const token = { serviceAccountToken: { path: "token", audience: users.konnectivity } };
  const pods = workload(name, {
    ...{ serviceAccountName: name, priorityClassName: "system-cluster-critical", securityContext: unprivileged },
    ...(agent?.hostNetwork && { hostNetwork: true, dnsPolicy: "ClusterFirstWithHostNet" }),
    tolerations: agent?.tolerations ?? [critical],
    containers: [container],
    volumes: [{ name: "token", projected: { sources: [token] } }],
  });
  const forms = [
    wanted(daemonSets, name, { spec: pods }),
    wanted(deployments, name, { spec: { replicas: agent?.replicas ?? 2, ...pods } }),
  ];
  return [
    serviceAccount(name),
    binding(users.konnectivity, "system:auth-delegator", user(users.konnectivity)),
    ...forms.filter(({ kind }) => mode === undefined || kind.kind === mode),
  ];
}
