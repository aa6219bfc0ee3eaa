// The Security feature set of the ATA Command Set.
import { WipeMethod } from "@ingot/proto";
import type { AtaPort } from "../drive.ts";
import { type DriveContext, type Erase, eraseLimitMs, named, OR_ZERO } from "./erase.ts";
import { watching } from "./polling.ts";

/**
 * A drive erases itself only while it has a password, and forgets that when it is done. One that loses power in
 * between is locked with it, so the password is fixed and documented.
 */
const PASSWORD = "ingot-erase";

const COMMANDS = {
  "IDENTIFY DEVICE": 0xec,
  "SECURITY SET PASSWORD": 0xf1,
  "SECURITY UNLOCK": 0xf2,
  "SECURITY ERASE PREPARE": 0xf3,
  "SECURITY ERASE UNIT": 0xf4,
  "SECURITY DISABLE PASSWORD": 0xf6,
};
const ENHANCED_ERASE = 0b10;
const TIME_UNIT_MS = 2 * 60_000;

type Security = Record<"supported" | "enabled" | "locked" | "frozen" | "enhanced", boolean> & { estimateMs: number };

function send(port: AtaPort, name: keyof typeof COMMANDS, timeoutMs: number, data?: Buffer | "read"): Promise<Buffer> {
  return named(name, port.send({ command: COMMANDS[name], data, timeoutMs }));
}

/** With no bit of the control word set, it is the user's password, at the level that the master's can undo. */
function passwordSector(control = 0): Buffer {
  const sector = Buffer.alloc(512);
  sector.writeUInt16LE(control);
  sector.write(PASSWORD, 2, "latin1");
  return sector;
}

async function readSecurity(port: AtaPort, timeoutMs: number): Promise<Security> {
  const identity = await send(port, "IDENTIFY DEVICE", timeoutMs, "read");
  const word = (index: number): number => identity.readUInt16LE(2 * index);
  const has = (bit: number): boolean => word(128) !== 0xffff && (word(128) & (1 << bit)) !== 0;
  const enhanced = has(5);
  const time = word(enhanced ? 90 : 89);
  // The top bit selects a wider field.
  const estimateMs = (time & (time & 0x8000 ? 0x7fff : 0xff)) * TIME_UNIT_MS;
  return { supported: has(0), enabled: has(1), locked: has(2), frozen: has(3), enhanced, estimateMs };
}

/** Takes off the password that an interrupted erase left. Rejects if the drive has somebody else's. */
export async function recoverAta(port: AtaPort, { timeoutMs }: DriveContext): Promise<void> {
  const { enabled, locked, frozen } = await readSecurity(port, timeoutMs);
  if (!enabled || frozen) return;
  try {
    if (locked) await send(port, "SECURITY UNLOCK", timeoutMs, passwordSector());
    await send(port, "SECURITY DISABLE PASSWORD", timeoutMs, passwordSector());
  } catch (cause) {
    const state = locked ? "is locked with" : "has";
    const remedy = "remove that in the firmware's setup or with hdparm --security-disable, or keep the disk";
    throw new Error(`it ${state} an ATA password that is not Ingot's: ${remedy}`, { cause });
  }
}

/** Writes nothing. Rejects if the drive cannot erase itself now. */
export async function chooseAtaErase(port: AtaPort, sizeBytes: number, context: DriveContext): Promise<Erase> {
  const { timeoutMs, signal, onFraction } = context;
  const { supported, frozen, enhanced, estimateMs } = await readSecurity(port, timeoutMs);
  if (!supported) throw new Error(`it has no ATA secure erase: ${OR_ZERO}`);
  if (frozen) {
    const remedy = "turn off the security freeze lock in the firmware's setup, or replug the disk while the agent runs";
    throw new Error(`the firmware has frozen its ATA security: ${remedy}`);
  }

  async function run(): Promise<void> {
    signal.throwIfAborted();
    try {
      await send(port, "SECURITY SET PASSWORD", timeoutMs, passwordSector());
      signal.throwIfAborted();
      // The drive takes the erase only as the very next command, and answers nothing else until it is done.
      await send(port, "SECURITY ERASE PREPARE", timeoutMs);
      const sector = passwordSector(enhanced ? ENHANCED_ERASE : 0);
      const erasing = send(port, "SECURITY ERASE UNIT", eraseLimitMs(sizeBytes, estimateMs), sector);
      await watching(erasing, (elapsedMs) => onFraction(estimateMs > 0 ? elapsedMs / estimateMs : 0));
      if ((await readSecurity(port, timeoutMs)).enabled) {
        throw new Error("it reported an erase but still has the password, so the erase did not end: replace the disk");
      }
    } catch (error) {
      await recoverAta(port, context).catch(() => undefined);
      throw error;
    }
  }
  return { method: enhanced ? WipeMethod.ATA_SECURE_ERASE_ENHANCED : WipeMethod.ATA_SECURE_ERASE, run };
}
