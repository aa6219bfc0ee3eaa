// The Identify command of the NVM Express Base Specification.
import type { NvmePort } from "../drive.ts";
import { named } from "./erase.ts";

const IDENTIFY = 0x06;
const PAGE_BYTES = 4096;
const [NAMESPACE, CONTROLLER, ACTIVE_NAMESPACES, ALLOCATED_NAMESPACES] = [0x00, 0x01, 0x02, 0x10];

export interface Controller {
  sanitize: { crypto: boolean; block: boolean; overwrite: boolean };
  /** Undefined if it has no Format NVM. */
  format: { crypto: boolean; hitsAllNamespaces: boolean } | undefined;
  managesNamespaces: boolean;
  hasSiblings: boolean;
  maxNamespaces: number;
}

function identify(port: NvmePort, what: number, nsid: number, timeoutMs: number): Promise<Buffer> {
  return named("NVMe Identify", port.send({ opcode: IDENTIFY, nsid, cdw10: what, readBytes: PAGE_BYTES, timeoutMs }));
}

export async function identifyController(port: NvmePort, timeoutMs: number): Promise<Controller> {
  const page = await identify(port, CONTROLLER, 0, timeoutMs);
  const has = (offset: number, mask: number): boolean => (page.readUInt8(offset) & mask) !== 0;
  const [CMIC, OACS, SANICAP, NN, FNA] = [76, 256, 328, 516, 524];
  return {
    sanitize: { crypto: has(SANICAP, 0b001), block: has(SANICAP, 0b010), overwrite: has(SANICAP, 0b100) },
    // One bit spreads a format to every namespace, and another its erase. Either destroys their data.
    format: has(OACS, 0b10) ? { crypto: has(FNA, 0b100), hitsAllNamespaces: has(FNA, 0b011) } : undefined,
    managesNamespaces: has(OACS, 0b1000),
    hasSiblings: has(CMIC, 0b10),
    maxNamespaces: page.readUInt32LE(NN),
  };
}

export interface Namespace {
  /** The bits of Format NVM's dword 10 that keep the sector size, metadata and protection as they are. */
  layout: number;
  /** How far a format is, if the drive tells. */
  formatted: number | undefined;
}

export async function identifyNamespace(port: NvmePort, timeoutMs: number): Promise<Namespace> {
  const page = await identify(port, NAMESPACE, port.namespaceId, timeoutMs);
  const [flbas, dps, fpi] = [page.readUInt8(26), page.readUInt8(29), page.readUInt8(32)];
  const remainingPercent = fpi & 0x80 ? fpi & 0x7f : 0;
  return {
    layout: (flbas & 0x1f) | ((dps & 0x0f) << 5) | (((flbas >> 5) & 0b11) << 12),
    formatted: remainingPercent > 0 ? 1 - remainingPercent / 100 : undefined,
  };
}

/** Every namespace of the subsystem, detached ones and other hosts' too. Undefined if that cannot be known. */
export async function allNamespaces(
  port: NvmePort,
  { maxNamespaces, managesNamespaces, hasSiblings }: Controller,
  timeoutMs: number,
): Promise<number[] | undefined> {
  if (maxNamespaces === 1) return [port.namespaceId];
  if (hasSiblings && !managesNamespaces) return undefined;
  const list = managesNamespaces ? ALLOCATED_NAMESPACES : ACTIVE_NAMESPACES;
  const page = await identify(port, list, 0, timeoutMs).catch(() => undefined);
  if (!page) return undefined;
  const ids = Array.from({ length: PAGE_BYTES / 4 }, (_, index) => page.readUInt32LE(4 * index));
  // A full page may have left some out, and a list without the one namespace that is known is not to be believed.
  return ids.includes(0) && ids.includes(port.namespaceId) ? ids.filter((id) => id !== 0) : undefined;
}
