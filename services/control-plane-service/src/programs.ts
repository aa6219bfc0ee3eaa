import type { TenantControlPlane } from "@ingot/api";

type Spec = TenantControlPlane["spec"];

export type Arguments = Record<string, string | number | boolean | undefined>;

export const versionOf = ({ kubernetes }: Spec): string => kubernetes.version.replace(/^v?/, "v");
export const minorOf = ({ kubernetes }: Spec): number => Number(kubernetes.version.split(".")[1]);

/** Manifests often spell out a field as "". */
export const orElse = (given: string | undefined, otherwise: string): string => (given?.length ? given : otherwise);

export const registryOf = (spec: Spec, otherwise: string): string =>
  orElse(spec.controlPlane.deployment.registrySettings?.registry, otherwise).replace(/\/$/, "");

export function konnectivityImage(spec: Spec, registry: string, part: "server" | "agent"): string {
  const { image, version } = spec.addons?.konnectivity?.[part] ?? {};
  return `${orElse(image, `${registry}/kas-network-proxy/proxy-${part}`)}:${orElse(version, `v0.${minorOf(spec)}.0`)}`;
}

/** A second one of these adds to the first. */
const cumulative = ["enable-admission-plugins"];

/** Each of `extra` replaces the argument of the same name. */
export function commandLine(own: Arguments, extra: readonly string[] = []): string[] {
  const replaced = extra
    .map((each) => /^--?([^=]+)/.exec(each)?.[1])
    .filter((name) => !cumulative.includes(name ?? ""));
  const kept = Object.entries(own).filter(([name, value]) => value !== undefined && !replaced.includes(name));
  return [...kept.map(([name, value]) => `--${name}=${String(value)}`), ...extra];
}

/** Meets the restricted Pod Security Standard. */
export const confined = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ["ALL"] },
};

/** The published images of kube-apiserver and CoreDNS give their programs this capability, and do not start without. */
export const confinedListener = { ...confined, capabilities: { drop: ["ALL"], add: ["NET_BIND_SERVICE"] } };

export const unprivileged = {
  runAsNonRoot: true,
  runAsUser: 65_532,
  runAsGroup: 65_532,
  seccompProfile: { type: "RuntimeDefault" },
};
