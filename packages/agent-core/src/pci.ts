import type { HostPciDevice } from "./host.ts";
import { cut, LIMITS } from "./text.ts";

/**
 * By class, or by class and subclass: storage, network, display, multimedia, CXL memory, co-processors, Fibre
 * Channel, InfiniBand, wireless, encryption and accelerators. A server has hundreds of other functions, which are
 * parts of its chipset and processors.
 */
const WORTH_LISTING = /^(01|02|03|04|0502|0b40|0c04|0c06|0d|10|12)/;

/** Displays that draw a console and nothing else, by vendor or by vendor and device. */
const CONSOLES = [
  // BMCs: ASPEED, Matrox (in iDRAC, iLO and others), XGI, Huawei, Silicon Motion, and ATI's ES1000 and Rage XL.
  ...["1a03", "102b", "18ca", "19e5", "126f", "1002:515e", "1002:4752"],
  // Hypervisors: QEMU, Cirrus, QXL, virtio, VMware, Hyper-V, VirtualBox and EC2.
  ...["1234", "1013", "1b36", "1af4", "15ad", "1414", "80ee", "1d0f"],
];
const AMD = "1002";

type Reported = Record<"address" | "class" | "vendorId" | "deviceId" | "driver", string>;

const hex = (id: number): string => (id & 0xffff).toString(16).padStart(4, "0");

function isGpu({ class: kind, vendorId, deviceId }: Reported): boolean {
  // AMD's Instinct boards have no display, and call themselves accelerators.
  if (kind === "1200") return vendorId === AMD;
  return kind.startsWith("03") && !CONSOLES.includes(vendorId) && !CONSOLES.includes(`${vendorId}:${deviceId}`);
}

export function selectPci(devices: HostPciDevice[]): { pciDevices: Reported[]; gpus: Reported[] } {
  const listed = devices
    .map(({ address, classCode, vendorId, deviceId, driver }) => ({
      address: cut(address, LIMITS.fact),
      class: hex(classCode >> 8),
      vendorId: hex(vendorId),
      deviceId: hex(deviceId),
      driver: cut(driver, LIMITS.fact),
    }))
    .filter((device) => WORTH_LISTING.test(device.class));
  return { pciDevices: listed.slice(0, LIMITS.pciDevices), gpus: listed.filter(isGpu).slice(0, LIMITS.gpus) };
}
