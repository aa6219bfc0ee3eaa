import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { buildInitramfs } from "@ingot/agent/initramfs";
import { cacheDir, findIpxe, findKine, findProgram, findShim } from "@ingot/local-cluster";
import { fetchSqlServers } from "../hosted/sql.ts";
import { requireCgroupV1 } from "./cluster/cgroups.ts";
import { buildServiceImages, CLUSTER_PACKAGES, prepareCluster } from "./cluster/prepare.ts";
import { DEBIAN_IMAGE_PACKAGES, debianImage } from "./debian-image.ts";
import { fetchDhcpPrograms } from "./dhcp-programs.ts";
import { buildExampleImages } from "./hosted/example-images.ts";
import { buildTenantImages } from "./hosted/images.ts";
import { fetchLldpd } from "./lldpd.ts";
import { installSushyTools, SUSHY_PACKAGES } from "./sushy-tools.ts";
import { fetchVolumeTools } from "./used-disk.ts";

const PACKAGES = [
  ...["qemu-system-x86", "seabios", "ovmf", "ipxe-qemu"],
  ...["dnsmasq-base", "openipmi", "ipmitool", "curl", "iproute2", "util-linux", "mount"],
  ...["gdisk", "e2fsprogs"],
  ...["wireguard-go", "wireguard-tools"],
  ...["swtpm", "swtpm-tools", "qemu-block-extra", "xorriso", "mtools", "dosfstools"],
];
const PROGRAMS = [
  "etcd",
  "kube-apiserver",
  "kubectl",
  "nats-server",
  "curl",
  "ipmitool",
  "ipmi_sim",
  "grpcurl",
] as const;

type Need =
  | "withFlannel"
  | "withCluster"
  | "withImages"
  | "withSushy"
  | "withDebianImage"
  | "withNode"
  | "withTenants"
  | "withSql";
type Needs = Partial<Record<Need, boolean>>;

/** Not the default folder, where a build with the user's firmware may be. */
export const labAgentDir = (): string => join(cacheDir(), "lab-agent");

/** Fetches all that suites need, since they have no way out of their namespace. Gives the built agent's folder. */
export async function prepare({
  withCluster,
  withImages,
  withSushy,
  withDebianImage,
  withNode,
  withTenants,
  withSql,
  withFlannel,
}: Needs): Promise<string> {
  installPackages([...PACKAGES, ...(withCluster || withNode ? CLUSTER_PACKAGES : withImages ? ["buildah"] : [])]);
  for (const program of PROGRAMS) await findProgram(program);
  await findIpxe();
  await fetchDhcpPrograms();
  await fetchLldpd();
  await findShim();
  await fetchVolumeTools();
  if (withSushy) {
    installPackages(SUSHY_PACKAGES);
    await installSushyTools();
  }
  if (withDebianImage) {
    installPackages(DEBIAN_IMAGE_PACKAGES);
    await debianImage();
  }

  console.error("Building the agent's initramfs");
  const out = labAgentDir();
  await buildInitramfs({ out, arch: "amd64" });
  if (withCluster) requireCgroupV1();
  if (withCluster || withNode) await prepareCluster();
  if (withSql) await Promise.all([fetchSqlServers(), findKine(), findProgram("etcdctl")]);
  if (withTenants) await buildTenantImages();
  if (withFlannel) await buildExampleImages();
  if (withCluster || withImages) await buildServiceImages(out);
  return out;
}

function installPackages(packages: string[]): void {
  const missing = packages.filter(
    (name) =>
      spawnSync("dpkg-query", ["--show", "--showformat=${db:Status-Status}", name], { encoding: "utf8" }).stdout !==
      "installed",
  );
  if (missing.length === 0) return;

  console.error(`Installing ${missing.join(", ")}`);
  const aptGet = (...args: string[]): number | null =>
    spawnSync("apt-get", ["-qq", "-o", "DPkg::Lock::Timeout=300", ...args], {
      stdio: ["ignore", "ignore", "inherit"],
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    }).status;
  // One broken source fails the update but leaves the lists of the others, so only the installation counts.
  aptGet("update");
  if (aptGet("install", "--yes", "--no-install-recommends", ...missing) !== 0) {
    throw new Error(`Could not install ${missing.join(", ")}. The lab needs Debian 12 with working apt sources.`);
  }
}
