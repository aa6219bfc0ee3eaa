import { z } from "zod";
import { int32, sharedAs, text } from "./common.ts";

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
      }),
    )
    .optional()
    .describe("One entry per disk."),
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
      }),
    )
    .optional()
    .describe("One entry per interface."),
});

export const hardware = z
  .object({
    system: system.optional().describe("What SMBIOS says of the machine."),
    compute: compute.optional().describe("Processors."),
    memory: memory.optional().describe("Memory."),
    storage: storage.optional().describe("Disks."),
    network: network.optional().describe("Network interfaces."),
  })
  .meta(sharedAs("Hardware"));

export type Hardware = z.infer<typeof hardware>;
