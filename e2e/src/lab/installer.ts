import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { addFile, baseSystem, debianTree, writeBootFiles } from "@ingot/agent/initramfs";
import { baseKernelArgs } from "@ingot/api";
import { labContext } from "./context.ts";

/** Builds a small Environment that installs its config on `disk`, an NVMe or virtio device, over a virtio NIC. */
export async function buildInstaller(disk: string): Promise<{ kernel: string; initrd: string; args: string[] }> {
  const dir = join(labContext().dir, "installer");
  const tree = await debianTree("amd64");
  const archive = await baseSystem(tree, ["virtio_pci", "virtio_net", "virtio_blk", "nvme"]);
  await addFile(archive, "/init", join(import.meta.dirname, "scripts/installer"), { executable: true });
  await addFile(archive, "/etc/dhcp-bound", join(import.meta.dirname, "scripts/dhcp-bound"), { executable: true });
  await writeBootFiles(dir, archive, { vmlinuz: await readFile(tree.find(`/boot/vmlinuz-${tree.kernelVersion}`)) });
  return {
    kernel: join(dir, "vmlinuz"),
    initrd: join(dir, "initramfs.xz"),
    args: [...baseKernelArgs, `lab.disk=${disk}`],
  };
}
