import { execFileSync } from "node:child_process";

const ALWAYS = ["lifecycle", "chart"];

/** Paths that every suite stands on. The stack is one too, but `lifecycle` shows it as well as any. */
const HARNESS = ["e2e/src/lab/", "e2e/lab/jest.config.js"];

/** Parts of the harness that only some suites use, which list them, or that `lifecycle` shows as well as any. */
const NOT_SHARED =
  /^e2e\/src\/lab\/(cluster\/|hosted\/|(image-rig|lab-stack|node-disk|prepare|run|serial-rig|touched|results|.*\.test)\.ts$)/;

const agent = ["services/agent/", "packages/agent-core/"];
const bootService = ["services/boot-service/"];
const hosting = ["services/control-plane-service/", "packages/datastore/", "e2e/src/hosted/"];
const debianNode = ["image-rig.ts", "node-disk.ts", "cluster/"].map((part) => `e2e/src/lab/${part}`);
const agentsNetwork = ["services/agent/src/boot/", "services/agent/src/initramfs/"];

/** What each suite shows that `lifecycle`, `chart` and the tests outside the lab do not. One that is missing always runs. */
const SUBJECTS: Record<string, string[]> = {
  agent: ["services/agent/"],
  cluster: [
    ...[
      "examples/cluster.yaml",
      "services/addon-service/",
      "charts/ingot/charts/addon-service/",
      "packages/policy/src/sandbox/",
    ],
    ...["e2e/src/lab/hosted/", "packages/local-cluster/src/programs/flannel", ...debianNode],
  ],
  "cluster-api": [
    ...["services/controller/src/cluster-api/", "services/controller/src/claims/"],
    ...["packages/api/", "packages/images/src/clusterctl/"],
    ...["packages/local-cluster/src/programs/cluster-api", "packages/local-cluster/src/programs/go"],
    "services/control-plane-service/src/tenant/cluster-api.ts",
  ],
  disks: [...agent, "services/agent-api/", "packages/lifecycle/src/wipe", "packages/lifecycle/src/kept"],
  "hosted/pods": [...hosting, "e2e/src/lab/hosted/", "charts/ingot/charts/control-plane-service/", ...debianNode],
  "hosted/sql": hosting,
  image: [
    "e2e/src/lab/image-rig.ts",
    ...["packages/disk-image/", "packages/guest-config/", "packages/iso/src/fat", "services/agent/src/initramfs/"],
    ...["install/", "hand-over", "boot-service"].map((part) => `packages/agent-core/src/${part}`),
    ...["efi-variables", "kexec", "volumes"].map((part) => `services/agent/src/hardware/${part}`),
  ],
  images: ["packages/images/", "packages/bundle/", "pnpm-lock.yaml", "e2e/src/lab/cluster/"],
  initramfs: ["services/agent/src/initramfs/"],
  inventory: [...agent, "services/agent-api/", "packages/smbios/", "packages/expression/"],
  ipxe: [...bootService, "packages/tftp/", "packages/local-cluster/src/programs/ipxe"],
  join: [
    ...debianNode,
    ...[
      "packages/tpm/",
      "packages/clusters/",
      "packages/guest-config/src/node",
      "packages/agent-core/src/attestation/",
    ],
    ...[
      "services/agent/src/hardware/tpm",
      "services/agent/src/hardware/machine-key",
      "services/controller/src/clusters/",
    ],
  ],
  "networks/dhcp": [...bootService, "packages/dhcp/", "packages/subnet/", "docs/subnets.md"],
  "networks/firmware": [
    ...bootService,
    ...agentsNetwork,
    "packages/dhcp/",
    "packages/tftp/",
    "packages/iso/",
    "packages/local-cluster/src/programs/shim",
  ],
  "networks/ipv6": [...bootService, ...agentsNetwork, "packages/endpoint/"],
  "networks/media": [...bootService, ...agentsNetwork, "packages/iso/", "services/power-service/src/media"],
  redfish: ["packages/bmc/"],
  serial: [
    ...["packages/bmc/src/ipmi/", "packages/bmc-access/", "packages/cli/src/serial/"],
    ...["e2e/src/lab/serial-rig.ts", "e2e/src/serial-session.ts"],
  ],
  siderolink: ["services/link-service/", "services/boot-service/src/grpc/", "services/boot-service/src/udp/wireguard"],
  sockets: ["packages/dhcp/"],
};

export function suitesTouchedBy(paths: readonly string[], suites: readonly string[]): string[] {
  if (paths.some((path) => HARNESS.some((prefix) => path.startsWith(prefix)) && !NOT_SHARED.test(path)))
    return [...suites];
  return suites.filter((suite) => {
    const subjects = SUBJECTS[suite];
    if (ALWAYS.includes(suite) || !subjects) return true;
    const prefixes = [`e2e/lab/${suite}.test.ts`, ...subjects];
    return paths.some((path) => prefixes.some((prefix) => path.startsWith(prefix)));
  });
}

/** Committed or not. Undefined if git does not know the revision. */
export function pathsChangedSince(revision: string): string[] | undefined {
  const git = (...args: string[]): string[] =>
    execFileSync("git", args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] }).split("\0");
  try {
    return [
      ...git("diff", "-z", "--name-only", "--no-renames", "--end-of-options", revision, "--"),
      ...git("ls-files", "-z", "--others", "--exclude-standard"),
    ];
  } catch {
    return undefined;
  }
}
