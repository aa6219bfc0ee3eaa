import { MIB } from "./disk-image.ts";
import type { VmSpec } from "./qemu-args.ts";

/** A UEFI server with one of every kind of disk, and NICs that it does not boot from. */
export const uefiMachine: VmSpec = {
  name: "uefi",
  firmware: "uefi",
  // No field reads the same backwards, so a wrong byte order shows.
  uuid: "1a2b3c4d-5e6f-4a8b-9c0d-0123456789ab",
  serial: "LAB-0001",
  mac: "52:54:00:77:00:01",
  spareNics: [
    { model: "e1000e", mac: "52:54:00:77:00:02" },
    { model: "usb-net", mac: "40:54:00:77:00:03" },
  ],
  disks: [
    { bus: "nvme", serial: "NVME", sizeBytes: 32 * MIB, sectorSize: 4096, discards: true },
    { bus: "sata", serial: "SATA", sizeBytes: 24 * MIB, discards: true },
    { bus: "optical", serial: "DVD", sizeBytes: 2 * MIB },
    { bus: "virtio", serial: "VIRTIO", sizeBytes: 16 * MIB },
    { bus: "virtio", serial: "LOCKED", sizeBytes: 4 * MIB, readOnly: true },
    { bus: "usb", serial: "STICK", sizeBytes: 6 * MIB, inquiry: { vendor: "HP iLO", product: "Internal SD-CARD" } },
    { bus: "usb", serial: "MEDIA", sizeBytes: 5 * MIB, inquiry: { vendor: "AMI", product: "Virtual HDisk0" } },
  ],
};

/** One of two BIOS nodes of a chassis, which share a UUID and a serial number. */
export function twinMachine(node: 1 | 2): VmSpec {
  return {
    name: `twin-${node}`,
    firmware: "bios",
    uuid: "7f3e2d1c-0b9a-4876-8543-ba9876543210",
    serial: "LAB-TWIN",
    mac: `52:54:00:77:01:0${node}`,
    nic: node === 1 ? "e1000" : "virtio-net-pci",
    disks: [
      node === 1
        ? {
            bus: "megaraid",
            serial: "TWIN1",
            sizeBytes: 16 * MIB,
            inquiry: { vendor: "DELL", product: "Virtual Disk" },
          }
        : { bus: "sata", serial: "TWIN2", sizeBytes: 16 * MIB },
    ],
  };
}
