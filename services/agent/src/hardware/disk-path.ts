import { realpathSync } from "node:fs";
import { join } from "node:path";
import { attribute, entries, has } from "./sysfs.ts";

/** Which port of its controller a disk is on. The kernel's own numbers for hosts and ports vary from boot to boot. */
function portOf(disk: string, real: string): string {
  const upTo = (pattern: RegExp): string[] => pattern.exec(real) ?? [];
  const [, channel, target, lun = ""] = upTo(/\/\d+:(\d+):(\d+):(\d+)\/block\//);
  const [ataFolder, ata] = upTo(/^.*\/(ata\d+)(?=\/)/);
  if (ataFolder && ata)
    return `-ata-${attribute(ataFolder, "ata_port", ata, "port_no")}${target === "0" ? "" : `.${target ?? ""}`}`;
  if (has(disk, "nsid")) return `-nvme-${attribute(disk, "nsid")}`;
  const [, usbPort] = upTo(/\/usb\d+\/(?:.*\/)?\d+-([\d.]+:[\d.]+)\//);
  if (usbPort) return `-usb-0:${usbPort}-lun-${lun}`;
  const [sasPort] = upTo(/^.*\/port-[\d:]+(?=\/end_device)/);
  const phy = sasPort && entries(sasPort).find((name) => name.startsWith("phy-"));
  if (sasPort && phy) {
    const expander = /\/(expander-[\d:]+)\/[^/]+$/.exec(sasPort)?.[1];
    const behind = expander ? `-exp${attribute(sasPort, "..", "sas_device", expander, "sas_address")}` : "";
    return `-sas${behind}-phy${attribute(join(sasPort, phy), "sas_phy", phy, "phy_identifier")}-lun-${lun}`;
  }
  return channel === undefined ? "" : `-scsi-0:${channel}:${target ?? ""}:${lun}`;
}

/** Where a disk is attached, much as /dev/disk/by-path names it. Empty if it hangs on no PCI device. */
export function diskPath(disk: string): string {
  // A multipath NVMe namespace is a virtual device, which lists the real ones.
  const [path] = entries(disk, "multipath");
  const [controller] = has(disk, "nsid") ? entries(disk, "device").filter((name) => /^nvme\d+$/.test(name)) : [];
  const real = realpathSync(
    path ? join(disk, "multipath", path) : controller ? join(disk, "device", controller) : disk,
  );
  const pci = real.match(/[\da-f]{4,}:[\da-f]{2}:[\da-f]{2}\.[0-7](?=\/)/g)?.at(-1);
  return pci ? `pci-${pci}${portOf(disk, real)}` : "";
}
