import { z } from "zod";
import { flag, int32, sharedAs, text } from "./common.ts";

/** Every service caches every Server, so these are tight. */
export const hardwareLimits = { text: 64, pciDevices: 64, gpus: 32 } as const;

const short = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().max(hardwareLimits.text).optional().describe(description);

const part = {
  manufacturer: text("Who made it."),
  productName: text("Its model."),
  serialNumber: text("Its serial number."),
};

const system = z.object({
  uuid: text("The SMBIOS UUID as the machine reports it, usable or not."),
  ...part,
  version: text("The product's version."),
  skuNumber: text("The product's SKU."),
  family: text("The product's family."),
});

const compute = z.object({
  totalCoreCount: int32("Cores in all sockets."),
  totalThreadCount: int32("Threads in all sockets."),
  processorCount: int32("Populated sockets."),
  processors: z
    .array(
      z.object({
        ...part,
        speed: int32("In MHz."),
        coreCount: int32("Cores in this socket."),
        threadCount: int32("Threads in this socket."),
      }),
    )
    .optional()
    .describe("One entry per populated socket."),
});

const memory = z.object({
  totalSize: text('Whole GiB, written like "8 GB".'),
  moduleCount: int32("Populated slots."),
  modules: z
    .array(z.object({ ...part, type: text("Such as DDR4."), size: int32("In MiB."), speed: int32("In MT/s.") }))
    .optional()
    .describe("One entry per populated slot."),
});

const storage = z.object({
  totalSize: text('Whole GiB, written like "480 GB".'),
  deviceCount: int32("Number of disks."),
  devices: z
    .array(
      z.object({
        type: text("SSD, HDD, NVMe, SD or Unknown."),
        size: z.int().optional().meta({ description: "In bytes.", format: "int64" }),
        productName: part.productName,
        serialNumber: part.serialNumber,
        name: text("The name that an SD card gives itself."),
        deviceName: text("Such as /dev/sda. It may change between boots."),
        uuid: text("The disk's UUID."),
        wwid: text("The disk's world-wide identifier."),
        path: text("Where it is attached. It lasts as long as the cabling does."),
        firmwareVersion: short("The version of its firmware."),
        unusable: short("Why nothing can be installed on it: Empty, ReadOnly, Optical or VirtualMedia."),
      }),
    )
    .optional()
    .describe("One entry per disk."),
});

const lldp = z.object({
  chassisId: short("The switch's identifier, usually a MAC address."),
  systemName: short("The switch's name."),
  portId: short("The switch port's identifier, usually its name."),
  portDescription: short("The switch port's description."),
  vlan: int32("The port's untagged VLAN."),
});

const network = z.object({
  interfaceCount: int32("Number of interfaces."),
  interfaces: z
    .array(
      z.object({
        index: int32("The kernel's interface index."),
        name: text("The kernel's name for it."),
        flags: text('Joined by "|", such as "up|broadcast".'),
        mtu: int32("In bytes."),
        mac: text("The MAC address. With the UUID, the MACs identify the machine."),
        addresses: z.array(z.string()).optional().describe("In CIDR form."),
        speed: int32("The link's speed when it was last seen up, in Mbit/s."),
        driver: short("The agent's driver for it."),
        firmwareVersion: short("The version of its firmware."),
        lldp: lldp.optional().describe("The neighbour that was last heard on this port."),
      }),
    )
    .optional()
    .describe("One entry per interface."),
});

const pciIdentity = {
  address: short("Such as 0000:3b:00.0."),
  vendorId: short("Four hex digits in lower case, such as 10de."),
  deviceId: short("Four hex digits in lower case."),
};

const pciDevice = z.object({
  ...pciIdentity,
  class: short("Class and subclass as four hex digits, such as 0200 for Ethernet."),
  driver: short("The driver that was bound to it in the agent."),
});

const gpu = z.object({ ...pciIdentity, vendor: short("nvidia, amd or intel, or else the vendor's ID.") });

const firmware = z.object({
  biosVendor: short("Who made the BIOS or UEFI firmware."),
  biosVersion: short("Its version."),
  biosDate: short("Its release date, as the firmware writes it."),
  bmcVersion: short("The version of the BMC's firmware."),
  bootMode: short("How the agent was booted: uefi or bios."),
  secureBoot: flag("Whether Secure Boot was on."),
});

const tpm = z.object({ version: short("2.0 or 1.2.") });

export const hardware = z
  .object({
    system: system.optional().describe("What SMBIOS says of the machine."),
    compute: compute.optional().describe("Processors."),
    memory: memory.optional().describe("Memory."),
    storage: storage.optional().describe("Disks."),
    network: network.optional().describe("Network interfaces."),
    pciDevices: z
      .array(pciDevice)
      .max(hardwareLimits.pciDevices)
      .optional()
      .describe("Storage, network, display and accelerator devices. Bridges and chipset functions are left out."),
    gpus: z.array(gpu).max(hardwareLimits.gpus).optional().describe("GPUs. A BMC's display is not one."),
    firmware: firmware.optional().describe("Firmware versions and settings."),
    tpm: tpm.optional().describe("Present if the machine has a TPM that is switched on."),
    fromBmc: text("The BMC that this was read from. Absent once an agent has reported."),
  })
  .meta(sharedAs("Hardware"));

export type Hardware = z.infer<typeof hardware>;
