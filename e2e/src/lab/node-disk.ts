import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { findProgram } from "@ingot/local-cluster";
import { imagesDir, supportImage } from "./cluster/images.ts";
import { command } from "./command.ts";
import { labContext } from "./context.ts";

const LABEL = "node-programs";

/** A line of cloud-config that makes the lab's Debian an image with a kubelet and containerd. */
export const MOUNT_NODE_PROGRAMS = `bootcmd: ["mount -o ro LABEL=${LABEL} /usr/local"]`;

// containerd fills in the range that the kubelet finds on its Node.
const podNetwork = {
  cniVersion: "1.0.0",
  name: "pods",
  plugins: [{ type: "bridge", isDefaultGateway: true, ipam: { type: "host-local", subnet: "{{.PodCIDR}}" } }],
};

const ownNetwork = 'cni = { bin_dir = "/usr/local/lib/cni", conf_template = "/usr/local/etc/pods.conflist" }';

interface NodeDisk {
  kubelet?: string;
  images?: string[];
  /** False leaves the pod network to an add-on, as a real image does. The CNI plugins are then copied to their usual place. */
  withNetwork?: boolean;
}

const textsFor = (archives: string[], withNetwork: boolean): Record<string, string> => ({
  "etc/pods.conflist": JSON.stringify(podNetwork),
  "etc/containerd.toml": `version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${supportImage("pause")}"
${withNetwork ? ownNetwork : ""}
containerd.runtimes.runc = { runtime_type = "io.containerd.runc.v2", options = { SystemdCgroup = true } }
`,
  "lib/systemd/system/containerd.service": `[Service]
Type=notify
Delegate=yes
TimeoutStartSec=infinity
${withNetwork ? "" : "ExecStartPre=sh -c 'mkdir -p /opt/cni && cp -rT /usr/local/lib/cni /opt/cni/bin'"}
ExecStart=containerd --config /usr/local/etc/containerd.toml
${archives.map((each) => `ExecStartPost=ctr -n k8s.io images import /usr/local/share/${basename(each)}`).join("\n")}
`,
  "lib/systemd/system/kubelet.service": `[Unit]
Requires=containerd.service
After=containerd.service
[Service]
ExecStart=kubelet
StandardError=journal+console
[Install]
WantedBy=multi-user.target
`,
});

/** A read-only disk with those programs, which spares building a second image. Gives the arguments that attach it. */
export async function makeNodeDisk({ kubelet, images = [], withNetwork = true }: NodeDisk = {}): Promise<string[]> {
  const [root, image] = [join(labContext().dir, LABEL), join(labContext().dir, `${LABEL}.img`)];
  const programs = ["containerd", "containerd-shim-runc-v2", "ctr"].map((name) => `/usr/bin/${name}`);
  const copies = {
    bin: [...programs, "/usr/sbin/runc", kubelet ?? (await findProgram("kubelet"))],
    "lib/cni": ["bridge", "host-local", "loopback"].map((name) => `/usr/lib/cni/${name}`),
    share: [...["pause", "coredns"].map((name) => join(imagesDir(), `${name}.tar`)), ...images],
  };
  for (const [folder, files] of Object.entries(copies)) {
    await mkdir(join(root, folder), { recursive: true });
    for (const file of files) await copyFile(file, join(root, folder, basename(file)));
  }
  for (const [path, text] of Object.entries(textsFor(copies.share, withNetwork))) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text);
  }
  await command("mke2fs", ["-q", "-t", "ext4", "-O", "^has_journal", "-L", LABEL, "-d", root, image, "512M"]);
  await rm(root, { recursive: true });
  return [
    "-drive",
    `file=${image},if=none,id=programs,format=raw,readonly=on`,
    "-device",
    "virtio-blk-pci,drive=programs",
  ];
}
