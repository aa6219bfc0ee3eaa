import type { TenantControlPlane } from "@ingot/api";
import { podRangesOf } from "@ingot/clusters";
import { configMaps, digestOf } from "@ingot/kube";
import { daemonSets } from "../kinds.ts";
import { orElse, versionOf } from "../programs.ts";
import { users } from "../users.ts";
import { account, binding, group, readers, serviceAccount, type Wanted, wanted, workload } from "./wanted.ts";

const name = "kube-proxy";
const configDir = "/var/lib/kube-proxy";
const accountDir = "/var/run/secrets/kubernetes.io/serviceaccount";

function filesOf({ spec }: TenantControlPlane, endpoint: string): Record<string, string> {
  const config = {
    apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
    kind: "KubeProxyConfiguration",
    clusterCIDR: podRangesOf(spec.networkProfile).join(),
    clientConnection: { kubeconfig: `${configDir}/kubeconfig.conf` },
  };
  // It cannot use the Service `kubernetes`, which works only once it runs.
  const kubeconfig = {
    ...{ apiVersion: "v1", kind: "Config", "current-context": name },
    clusters: [{ name, cluster: { server: `https://${endpoint}`, "certificate-authority": `${accountDir}/ca.crt` } }],
    users: [{ name, user: { tokenFile: `${accountDir}/token` } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  };
  return {
    "config.conf": JSON.stringify(config, undefined, 2),
    "kubeconfig.conf": JSON.stringify(kubeconfig, undefined, 2),
  };
}

function podOf(image: string): object {
  const container = {
    ...{ name, image, securityContext: { privileged: true } },
    command: [name, `--config=${configDir}/config.conf`, "--hostname-override=$(NODE_NAME)"],
    env: [{ name: "NODE_NAME", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
    volumeMounts: [
      { name: "config", mountPath: configDir },
      { name: "lock", mountPath: "/run/xtables.lock" },
      { name: "modules", mountPath: "/lib/modules", readOnly: true },
    ],
  };
  return {
    ...{ serviceAccountName: name, priorityClassName: "system-node-critical", hostNetwork: true },
    tolerations: [{ operator: "Exists" }],
    containers: [container],
    volumes: [
      { name: "config", configMap: { name } },
      { name: "lock", hostPath: { path: "/run/xtables.lock", type: "FileOrCreate" } },
      { name: "modules", hostPath: { path: "/lib/modules" } },
    ],
  };
}

export function kubeProxyObjects(tenant: TenantControlPlane, registry: string, endpoint: string): Wanted[] {
  const { imageRepository, imageTag } = tenant.spec.addons?.kubeProxy ?? {};
  // It must never be newer than an API server, so it follows the version that all of them run.
  const version = tenant.status?.version ?? versionOf(tenant.spec);
  const image = `${orElse(imageRepository, registry)}/${name}:${orElse(imageTag, version)}`;
  const data = filesOf(tenant, endpoint);
  return [
    serviceAccount(name),
    binding("kubeadm:node-proxier", "system:node-proxier", account(name)),
    wanted(configMaps, name, { data }),
    ...readers(name, name, [group(users.joining)]),
    wanted(
      daemonSets,
      name,
      { spec: workload(name, podOf(image), { "ingot.dev/config": digestOf(data) }) },
      { labels: { "k8s-app": name } },
    ),
  ];
}
