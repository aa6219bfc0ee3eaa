// Sanitize and Format NVM, of the NVM Express Base Specification.
import { WipeMethod } from "@ingot/proto";
import type { NvmePort } from "../drive.ts";
import { type DriveContext, type Erase, eraseLimitMs, named, OR_ZERO } from "./erase.ts";
import { allNamespaces, type Controller, identifyController, identifyNamespace } from "./nvme-identify.ts";
import { polls, watching } from "./polling.ts";

const [GET_LOG_PAGE, FORMAT_NVM, SANITIZE] = [0x02, 0x80, 0x84];
const ALL_NAMESPACES = 0xffffffff;
const [SANITIZE_LOG, SANITIZE_LOG_BYTES] = [0x81, 512];
const [EXIT_FAILURE_MODE, BLOCK_ERASE, OVERWRITE, CRYPTO_ERASE] = [1, 2, 3, 4];
// Without it, a drive whose sanitize fails refuses all I/O until another one succeeds.
const ALLOW_UNRESTRICTED_EXIT = 1 << 3;
// Zero passes would mean sixteen.
const ONE_PASS = 1 << 4;
const [USER_DATA_ERASE, CRYPTOGRAPHIC_ERASE] = [1 << 9, 2 << 9];
const STATES = ["never run", "done", "running", "failed", "done"];

function sendSanitize(port: NvmePort, cdw10: number, timeoutMs: number): Promise<Buffer> {
  return named("NVMe Sanitize", port.send({ opcode: SANITIZE, nsid: 0, cdw10, timeoutMs }));
}

/** A sanitize runs in the background, and goes on after a reset or a power cut. Gives how the last one ended. */
async function awaitSanitize(port: NvmePort, sizeBytes: number, context: DriveContext): Promise<string> {
  const { timeoutMs, signal, onFraction } = context;
  const cdw10 = SANITIZE_LOG | ((SANITIZE_LOG_BYTES / 4 - 1) << 16);
  const command = { opcode: GET_LOG_PAGE, nsid: ALL_NAMESPACES, cdw10, readBytes: SANITIZE_LOG_BYTES, timeoutMs };
  const limitMs = eraseLimitMs(sizeBytes);
  for await (const elapsedMs of polls(signal)) {
    const log = await named("Reading the NVMe sanitize log", port.send(command));
    const state = STATES[log.readUInt16LE(2) & 0b111] ?? "unknown";
    if (state !== "running") return state;
    if (elapsedMs > limitMs) break;
    onFraction(log.readUInt16LE(0) / 65_536);
  }
  throw new Error(`its sanitize did not end within ${Math.round(limitMs / 60_000)} minutes: replace the disk`);
}

/** Sees an earlier attempt's sanitize out, since the drive refuses reads and writes until then. */
export async function recoverNvme(port: NvmePort, sizeBytes: number, context: DriveContext): Promise<void> {
  const { sanitize } = await identifyController(port, context.timeoutMs);
  if (!Object.values(sanitize).includes(true)) return;
  if ((await awaitSanitize(port, sizeBytes, context)) !== "failed") return;
  // The log says "failed" until the next sanitize, even once the drive has left that mode.
  await sendSanitize(port, EXIT_FAILURE_MODE, context.timeoutMs).catch(() => undefined);
}

function sanitizing(port: NvmePort, method: WipeMethod, action: number, size: number, context: DriveContext): Erase {
  async function run(): Promise<void> {
    context.signal.throwIfAborted();
    await sendSanitize(port, action | ALLOW_UNRESTRICTED_EXIT, context.timeoutMs);
    const state = await awaitSanitize(port, size, context);
    if (state !== "done")
      throw new Error(`it took the NVMe Sanitize command, but its log says "${state}": replace the disk`);
  }
  return { method, run };
}

function formatting(port: NvmePort, crypto: boolean, sizeBytes: number, context: DriveContext): Erase {
  const { timeoutMs, signal, onFraction } = context;
  async function run(): Promise<void> {
    const { layout } = await identifyNamespace(port, timeoutMs);
    const cdw10 = layout | (crypto ? CRYPTOGRAPHIC_ERASE : USER_DATA_ERASE);
    signal.throwIfAborted();
    const command = { opcode: FORMAT_NVM, nsid: port.namespaceId, cdw10, timeoutMs: eraseLimitMs(sizeBytes) };
    await watching(named("NVMe Format", port.send(command)), async (elapsedMs) => {
      // Most formats take a moment, and need not be disturbed.
      const formatted = elapsedMs > 1000 ? (await identifyNamespace(port, timeoutMs)).formatted : undefined;
      if (formatted !== undefined) onFraction(formatted);
    });
  }
  return { method: crypto ? WipeMethod.NVME_FORMAT_CRYPTO : WipeMethod.NVME_FORMAT, run };
}

export type NvmeErase =
  /** One command for all the namespaces. */
  | { scope: "drive"; erase: Erase }
  /** `leavesOthers` is whether the drive has, or may have, namespaces beside those to be erased. */
  | { scope: "namespace"; leavesOthers: boolean; eraseOf: (port: NvmePort, context: DriveContext) => Erase };

export interface NvmeTargets {
  /** The namespaces of one subsystem that are to be erased. */
  ports: [NvmePort, ...NvmePort[]];
  sizeBytes: number;
  /** The host has another disk on this subsystem, which is not. */
  sparesOthers: boolean;
}

function forWholeDrive(
  { sanitize, format }: Controller,
  { ports: [port], sizeBytes }: NvmeTargets,
  context: DriveContext,
): Erase | undefined {
  if (sanitize.block) return sanitizing(port, WipeMethod.NVME_SANITIZE, BLOCK_ERASE, sizeBytes, context);
  if (sanitize.crypto) return sanitizing(port, WipeMethod.NVME_SANITIZE_CRYPTO, CRYPTO_ERASE, sizeBytes, context);
  if (format) return format.hitsAllNamespaces ? formatting(port, format.crypto, sizeBytes, context) : undefined;
  // Last, since it is slow and wears flash.
  if (!sanitize.overwrite) return undefined;
  return sanitizing(port, WipeMethod.NVME_SANITIZE_OVERWRITE, OVERWRITE | ONE_PASS, sizeBytes, context);
}

/** Writes nothing. Rejects if the drive has no erase, or only one that would reach a namespace that it must not. */
export async function chooseNvmeErase(targets: NvmeTargets, context: DriveContext): Promise<NvmeErase> {
  const { ports, sizeBytes, sparesOthers } = targets;
  const controller = await identifyController(ports[0], context.timeoutMs);
  const all = await allNamespaces(ports[0], controller, context.timeoutMs);
  const leavesOthers = sparesOthers || !all?.every((id) => ports.some(({ namespaceId }) => namespaceId === id));

  const whole = forWholeDrive(controller, targets, context);
  if (whole && !leavesOthers) return { scope: "drive", erase: whole };
  const { format } = controller;
  if (format && !format.hitsAllNamespaces) {
    return {
      scope: "namespace",
      leavesOthers,
      eraseOf: (port, own) => formatting(port, format.crypto, sizeBytes, own),
    };
  }
  if (!whole) throw new Error(`it has neither NVMe Sanitize nor Format: ${OR_ZERO}`);
  const other = sparesOthers ? "one that is not to be wiped" : "ones that this machine may not see";
  throw new Error(`its only erase hits every namespace of the drive, ${other} too: ${OR_ZERO}`);
}
