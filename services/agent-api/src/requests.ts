import { type DescMessage, fromBinary, type MessageShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { hardwareLimits } from "@ingot/api";
import { splitHostPort } from "@ingot/endpoint";
import { installFaults, parseMac, parseUuid, type AttemptRef, type InstallFault } from "@ingot/lifecycle";
import ipaddr from "ipaddr.js";
import { z } from "zod";

export const limits = {
  text: 256,
  failure: 512,
  disks: 256,
  interfaces: 64,
  addresses: 32,
  processors: 64,
  modules: 256,
};

/** What a machine says ends up in terminals, so it loses the characters that could drive one. */
const printable = (max: number): z.ZodType<string, string> =>
  z
    .string()
    .max(max)
    .transform((value) => value.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, "\uFFFD").trim());

export const text = printable(limits.text);
const fact = printable(hardwareLimits.text);
export const count = z.number().max(2 ** 20);
export const bytes = z
  .bigint()
  .max(2n ** 52n)
  .transform(Number);

const mac = z.string().transform((value, context) => {
  const parsed = parseMac(value);
  if (parsed === undefined) context.addIssue("is not a MAC address such as 02:00:00:00:00:01");
  return parsed ?? z.NEVER;
});

export const isIp = (value: string): boolean =>
  ipaddr.IPv4.isValidFourPartDecimal(value) || (ipaddr.IPv6.isValid(value) && !value.includes("%"));

const cidr = z
  .string()
  .max(49)
  .refine((value) => isIp(value.replace(/\/\d+$/, "")) && ipaddr.isValidCIDR(value), "is not an address in CIDR form");
export const addresses = z.array(cidr).max(limits.addresses);

export function disksOf<T extends { deviceName: string }>(disk: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(disk)
    .max(limits.disks)
    .refine((disks) => new Set(disks.map(({ deviceName }) => deviceName)).size === disks.length, "names a disk twice");
}

export const deviceName = z.string().regex(/^[\w/.:!+-]{1,64}$/, "is not a device name such as /dev/sda");
export const part = { manufacturer: text, productName: text, serialNumber: text };

export const system = z.object({
  uuid: z.string().refine((value) => value === "" || parseUuid(value) !== undefined, "is not a UUID"),
  ...part,
  version: text,
  skuNumber: text,
  family: text,
});

const pciId = z.string().regex(/^[\da-f]{4}$/, "is not four hex digits in lower case");
const pciDevice = z.object({ address: fact, class: pciId, vendorId: pciId, deviceId: pciId, driver: fact });

const firmware = z.object({
  biosVendor: fact,
  biosVersion: fact,
  biosDate: fact,
  bmcVersion: fact,
  bootMode: z.enum(["", "uefi", "bios"]),
  secureBoot: z.boolean().optional(),
});

const neighbor = z.object({
  chassisId: fact,
  systemName: fact,
  portId: fact,
  portDescription: fact,
  vlan: z.number().max(4094),
});
const links = z
  .array(z.object({ mac, speedMbps: z.number().max(2 ** 24), neighbor: neighbor.optional() }))
  .max(limits.interfaces);
export const linkReport = z.object({ links, complete: z.boolean() });

export const inventory = z.object({
  hostname: text,
  system: system.optional(),
  processors: z
    .array(z.object({ ...part, speedMhz: count, coreCount: count, threadCount: count }))
    .max(limits.processors),
  memoryModules: z
    .array(z.object({ ...part, type: text, sizeMb: z.number().max(2 ** 31 - 1), speedMts: count }))
    .max(limits.modules),
  disks: disksOf(
    z.object({
      deviceName,
      type: z.number(),
      sizeBytes: bytes,
      model: text,
      serial: text,
      wwid: text,
      uuid: text,
      path: text,
      skipReason: z.number(),
      content: text,
      usb: z.boolean(),
      raidVolume: z.boolean(),
      firmwareVersion: fact,
    }),
  ),
  interfaces: z
    .array(
      z.object({
        index: z.number().max(2 ** 31 - 1),
        name: text,
        mac,
        mtu: count,
        flags: z.array(z.string().regex(/^[\w-]{1,32}$/)).max(32),
        addresses,
        driver: fact,
        firmwareVersion: fact,
      }),
    )
    .min(1, "needs the interface that the machine booted from")
    .max(limits.interfaces),
  links,
  pciDevices: z.array(pciDevice).max(hardwareLimits.pciDevices),
  gpus: z.array(pciDevice).max(hardwareLimits.gpus),
  firmware: firmware.optional(),
  tpmVersion: fact,
  endorsementKey: z.custom<Uint8Array>(
    (value) => ArrayBuffer.isView(value) && value.byteLength <= 1024,
    "is over 1,024 bytes",
  ),
});

export const interfaceAddresses = z.array(z.object({ mac, addresses })).max(limits.interfaces);

const id = z.string().regex(/^[A-Za-z0-9-]{8,64}$/, "must be 8 to 64 letters, digits or hyphens");

export const attempt = z
  .object({ orderId: id, runId: id })
  .transform(({ orderId, runId }): AttemptRef => ({ order: orderId, run: runId }));

export const progress = disksOf(z.object({ deviceName, doneBytes: bytes, totalBytes: bytes }));

export const diskResults = disksOf(
  z.object({
    deviceName,
    serial: text,
    ageMs: z.number(),
    outcome: z.discriminatedUnion(
      "case",
      [
        z.object({
          case: z.literal("wiped"),
          value: z.object({ method: z.number(), verifiedBytes: bytes, namespaceOnly: z.boolean() }),
        }),
        z.object({ case: z.literal("spared") }),
        z.object({ case: z.literal("skipped"), value: z.number() }),
        z.object({ case: z.literal("failed"), value: printable(limits.failure) }),
      ],
      "must be wiped, skipped or failed",
    ),
  }),
);

export const presence = z.object({ allocation: z.string().max(limits.text), agentId: id });

export const driveRequest = z.object({
  metadataAddress: z
    .string()
    .max(limits.text)
    .refine((value) => !!splitHostPort(value)?.host, "is not HOST:PORT"),
  nic: z.string().max(32),
});

export const installProgress = z.object({ doneBytes: bytes, totalBytes: bytes, sealing: z.boolean() });

export const installOutcome = z.discriminatedUnion(
  "case",
  [
    z.object({
      case: z.literal("written"),
      value: z.object({ imageBytes: bytes, warning: printable(limits.failure) }),
    }),
    z.object({
      case: z.literal("failed"),
      value: z.object({
        reason: z.enum(Object.keys(installFaults) as InstallFault[]),
        message: printable(limits.failure),
      }),
    }),
  ],
  "must be written or failed",
);

const unusableRanges = ["unspecified", "broadcast", "multicast"];
const login = (max: number): z.ZodString =>
  z.string().regex(new RegExp(`^[!-~]{1,${max}}$`), `must be 1 to ${max} printable ASCII characters`);

export const bmc = z.object({
  address: z
    .string()
    .refine(
      (value) => isIp(value) && !unusableRanges.includes(ipaddr.parse(value).range()),
      "is not the IP address of one host",
    ),
  port: z.number().max(65_535),
  user: login(16),
  password: login(20),
  firmwareVersion: fact,
});

export type Inventory = z.infer<typeof inventory>;
export type InstallOutcome = z.infer<typeof installOutcome>;
export type LinkReport = z.infer<typeof linkReport>;
export type DiskResult = z.infer<typeof diskResults>[number];

export function invalid(message: string): ConnectError {
  return new ConnectError(message, Code.InvalidArgument);
}

/** A message that travels as bytes, so that a proof can cover it exactly. */
export function decoded<D extends DescMessage>(schema: D, bytes: Uint8Array): MessageShape<D> {
  try {
    return fromBinary(schema, bytes);
  } catch {
    throw invalid(`request: is not an encoded ${schema.name}.`);
  }
}

/** Checks one field of a request. The refusal names the place and the limit, and never quotes a value. */
export function checked<T>(field: string, schema: z.ZodType<T>, value: unknown): T {
  if (value === undefined) throw invalid(`${field} is missing.`);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${[field, ...path].join(".")}: ${message}`);
  throw invalid(`${faults.join("; ")}.`);
}
