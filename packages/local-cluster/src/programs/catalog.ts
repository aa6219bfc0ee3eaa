export type Source = { kind: "conda"; name: string; version?: string } | { kind: "debian"; name: string };

export interface Program {
  /** Arguments that make it identify itself and exit. */
  probe: string[];
  /** What the right program, in a version that works, then prints. */
  prints: RegExp;
  /** Where to get it, best first. */
  sources: Source[];
}

const kubernetesVersion = "1.34.3";

const conda = (name: string, version?: string): Source => ({ kind: "conda", name, version });
const debian = (name: string): Source => ({ kind: "debian", name });

/** A part of a cluster with nodes. Its version must be the API server's. */
const clusterPart = (condaPackage: string, probe = ["--version"]): Program => ({
  probe,
  prints: /v1\.34\./,
  sources: [conda(condaPackage, kubernetesVersion)],
});

export const catalog = {
  etcd: {
    probe: ["--version"],
    // From 3.4.13, which has every flag we pass, to 3.6.
    prints: /^etcd Version: 3\.(4\.(1[3-9]|[2-9]\d)|[56]\.)/m,
    sources: [conda("etcd", "3.4.16"), debian("etcd-server")],
  },
  etcdctl: {
    probe: ["version"],
    prints: /^etcdctl version: 3\.[4-9]\./m,
    sources: [conda("etcd", "3.4.16"), debian("etcd-client")],
  },
  "kube-apiserver": {
    probe: ["--version"],
    prints: /^Kubernetes v1\.(3[2-9]|[4-9]\d)\./m,
    sources: [conda("kubernetes-server", kubernetesVersion)],
  },
  kubectl: {
    probe: ["version", "--client", "--kubeconfig=/dev/null"],
    // Not a "-dispatcher": that wrapper asks the cluster for its version before every command.
    prints: /^Client Version: v1\.(3[2-9]|[4-9]\d)\.(?!.*dispatcher)/m,
    sources: [conda("kubernetes-client", kubernetesVersion)],
  },
  "kube-controller-manager": clusterPart("kubernetes-server"),
  "kube-scheduler": clusterPart("kubernetes-server"),
  kubelet: clusterPart("kubernetes-node"),
  "kube-proxy": clusterPart("kubernetes-node"),
  kubeadm: clusterPart("kubernetes-node", ["version"]),
  coredns: { probe: ["-version"], prints: /^CoreDNS-1\./m, sources: [conda("coredns", "1.8.4")] },
  helm: { probe: ["version", "--short"], prints: /^v4\./m, sources: [conda("kubernetes-helm", "4.2.0")] },
  kustomize: { probe: ["version"], prints: /^v?5\./m, sources: [conda("kustomize", "5.8.1")] },
  "nats-server": {
    probe: ["--version"],
    prints: /^nats-server: v2\.(9|\d\d)\./m,
    sources: [debian("nats-server"), conda("nats-server")],
  },
  // Minimal builds of curl leave TFTP out.
  curl: { probe: ["--version"], prints: /^Protocols:.* tftp/m, sources: [debian("curl")] },
  atftp: { probe: ["--version"], prints: /^atftp-\d/m, sources: [debian("atftp")] },
  tftp: { probe: ["-V"], prints: /^tftp-hpa \d/m, sources: [debian("tftp-hpa")] },
  ipmitool: { probe: ["-V"], prints: /^ipmitool version \d/m, sources: [debian("ipmitool")] },
  ipmi_sim: { probe: ["--help"], prints: /--command-file/, sources: [debian("openipmi")] },
  swtpm: { probe: ["--version"], prints: /^TPM emulator version/m, sources: [debian("swtpm")] },
  actionlint: { probe: ["-version"], prints: /^v?1\.7\.\d/m, sources: [conda("actionlint", "1.7.12")] },
  talosctl: { probe: ["version", "--client"], prints: /\bv?1\.12\./, sources: [conda("talosctl", "1.12.6")] },
  grpcurl: { probe: ["-version"], prints: /^grpcurl/m, sources: [conda("grpcurl", "1.9.3")] },
  "qemu-img": { probe: ["--version"], prints: /^qemu-img version/m, sources: [debian("qemu-utils")] },
  openssl: { probe: ["version"], prints: /^OpenSSL [1-9]/m, sources: [debian("openssl")] },
  xz: { probe: ["--version"], prints: /^xz \(XZ Utils\)/m, sources: [debian("xz-utils")] },
  zstd: { probe: ["--version"], prints: /Zstandard CLI|zstd command line/, sources: [debian("zstd")] },
  sfdisk: { probe: ["--version"], prints: /^sfdisk from util-linux/m, sources: [debian("fdisk")] },
  mtools: { probe: ["--version"], prints: /\(GNU mtools\)/, sources: [debian("mtools")] },
  "ignition-validate": { probe: ["-version"], prints: /^Ignition/m, sources: [debian("ignition")] },
  promtool: {
    probe: ["--version"],
    prints: /^promtool, version [23]\./m,
    sources: [debian("prometheus"), conda("prometheus")],
  },
} satisfies Record<string, Program>;

/** Only benchmarks run these, so a test run does not fetch them. */
export const benchmarkCatalog = {
  dnsmasq: { probe: ["--version"], prints: /^Dnsmasq version/m, sources: [debian("dnsmasq-base")] },
  "in.tftpd": { probe: ["-V"], prints: /^tftp-hpa \d/m, sources: [debian("tftpd-hpa")] },
  nginx: { probe: ["-v"], prints: /^nginx version/m, sources: [debian("nginx")] },
  wrk: { probe: ["--version"], prints: /^wrk /m, sources: [debian("wrk")] },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof catalog | keyof typeof benchmarkCatalog;
