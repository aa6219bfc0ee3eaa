import { access, constants, readFile, stat } from "node:fs/promises";

export interface ProgramKind {
  expected: string;
  matches(program: Buffer): boolean;
}

const maxProgramBytes = 16 << 20;

/** The program, or what is wrong with it. */
export async function readProgram(path: string, kind: ProgramKind): Promise<Buffer | string> {
  const fault = await faultOf(path, maxProgramBytes);
  if (fault) return fault;
  const program = await readFile(path);
  return kind.matches(program) ? program : `${path} is not ${kind.expected}`;
}

export async function faultOf(path: string, maxBytes = Infinity): Promise<string | undefined> {
  try {
    await access(path, constants.R_OK);
    const stats = await stat(path);
    if (!stats.isFile() || stats.size === 0) return `${path} is empty or not a file`;
    return stats.size > maxBytes ? `${path} is larger than ${maxBytes} bytes` : undefined;
  } catch (error) {
    const { code = "unknown error" } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? `${path} is missing` : `${path} cannot be read: ${code}`;
  }
}

const efiApplication = 10;

/** The machine type of a PE file that is an EFI application and has all its sections. */
export function efiMachineOf(file: Buffer): number | undefined {
  try {
    const header = file.readUInt32LE(0x3c);
    const optionalHeader = header + 24;
    if (file.toString("latin1", 0, 2) !== "MZ" || file.toString("latin1", header, header + 4) !== "PE\0\0") return;
    if (file.readUInt16LE(optionalHeader + 68) !== efiApplication) return;

    const sectionTable = optionalHeader + file.readUInt16LE(header + 20);
    for (let index = 0; index < file.readUInt16LE(header + 6); index++) {
      const section = sectionTable + 40 * index;
      if (file.readUInt32LE(section + 16) + file.readUInt32LE(section + 20) > file.length) return;
    }
    return file.readUInt16LE(header + 4);
  } catch {
    // A header that points outside the file.
    return undefined;
  }
}

/** Whether a 64-bit EFI application ends in a whole signature. Only the machine can tell whether it trusts the signer. */
export function hasSignature(file: Buffer): boolean {
  const certificateTable = file.readUInt32LE(0x3c) + 24 + 144;
  if (certificateTable + 8 > file.length) return false;
  const [offset, size] = [file.readUInt32LE(certificateTable), file.readUInt32LE(certificateTable + 4)];
  return size > 0 && offset + size <= file.length;
}
