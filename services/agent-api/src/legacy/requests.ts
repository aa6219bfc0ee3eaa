import { parseMac } from "@ingot/lifecycle";
import { z } from "zod";
import { addresses, bmc, bytes, count, disksOf, deviceName, isIp, limits, part, system, text } from "../requests.ts";

const int32 = z.number().max(2 ** 31 - 1);
const processor = z.object({ ...part, speed: count, coreCount: count, threadCount: count });
const memoryModule = z.object({ ...part, type: text, size: int32, speed: count });
const disk = z.object({
  deviceName,
  type: z.number(),
  size: bytes,
  model: text,
  serial: text,
  name: text,
  uuid: text,
  wwid: text,
});
// The stock agent lists tunnels and InfiniBand ports too, whose addresses are no MACs.
const nic = z.object({ index: int32, name: text, flags: text, mtu: count, mac: text, addresses });

export const createServer = z.object({
  hostname: text,
  hardware: z.object({
    system: system.optional(),
    compute: z
      .object({
        totalCoreCount: count,
        totalThreadCount: count,
        processorCount: count,
        processors: z.array(processor).max(limits.processors),
      })
      .optional(),
    memory: z
      .object({ totalSize: z.number(), moduleCount: count, modules: z.array(memoryModule).max(limits.modules) })
      .optional(),
    storage: z.object({ totalSize: bytes, deviceCount: count, devices: disksOf(disk) }).optional(),
    network: z.object({
      interfaceCount: count,
      interfaces: z
        .array(nic)
        .max(limits.interfaces)
        .refine((nics) => nics.some(({ mac }) => parseMac(mac)), "needs the interface that the machine booted from"),
    }),
  }),
});

export const internalIps = z
  .array(
    z
      .object({
        type: z.literal("InternalIP", "must be InternalIP"),
        address: z.string().max(45).refine(isIp, "is not an IP address"),
      })
      .transform(({ address }) => address),
  )
  .max(limits.addresses);

const orEmpty = (schema: z.ZodType<string, string>): z.ZodType<string | undefined> =>
  z.preprocess((value) => (value === "" ? undefined : value), schema.optional());

export const bmcInfo = z
  .object({
    ip: orEmpty(bmc.shape.address),
    port: bmc.shape.port,
    user: orEmpty(bmc.shape.user),
    pass: orEmpty(bmc.shape.password),
  })
  .refine(({ user, pass }) => !user === !pass, "needs both user and pass, or neither");

export type Registration = z.infer<typeof createServer>;
export type BmcInfo = z.infer<typeof bmcInfo>;
