import { access, constants, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Platform } from "@ingot/dhcp";
import { agentName, type Architecture, initrdName, kernelName } from "@ingot/lifecycle";
import { autoexecName, withScript } from "./ipxe/embed.ts";

export interface BootFiles {
  /** iPXE builds by their TFTP names. */
  programs: Map<string, Buffer>;
  /** The folder of each agent that is complete, by its name under /env. */
  agents: Map<string, string>;
  /** The program to offer to each platform that can get all the way to an agent. */
  offered: Partial<Record<Platform, string>>;
  /** Why each other platform is not offered. */
  withheld: Partial<Record<Platform, string>>;
}

interface PlatformFiles {
  architecture: Architecture;
  /** Sidero's names and Debian's, the preferred first. SNP builds use the firmware's driver, so they suit any NIC. */
  programs: [tftpName: string, file: string][];
  expected: string;
  matches(program: Buffer): boolean;
}

const platforms: Record<Platform, PlatformFiles> = {
  bios: {
    architecture: "amd64",
    programs: [
      ["undionly.kpxe", "undionly.kpxe"],
      ["undionly.kpxe.0", "undionly.kpxe"],
    ],
    expected: "iPXE built for a PXE ROM",
    // The greeting of iPXE's PXE prefix, which is the only part that is not compressed.
    matches: (program) => program.includes("PXE->EB"),
  },
  "uefi-x64": {
    architecture: "amd64",
    programs: [
      ["snp.efi", "snponly.efi"],
      ["ipxe.efi", "ipxe.efi"],
    ],
    expected: "an EFI application for x64",
    matches: (program) => efiMachineOf(program) === 0x8664,
  },
  "uefi-arm64": {
    architecture: "arm64",
    programs: [
      ["snp-arm64.efi", "arm64/snponly.efi"],
      ["ipxe-arm64.efi", "arm64/ipxe.efi"],
    ],
    expected: "an EFI application for arm64",
    matches: (program) => efiMachineOf(program) === 0xaa64,
  },
};

const maxProgramBytes = 16 << 20;

export async function loadBootFiles(ipxeDir: string, agentDir: string): Promise<BootFiles> {
  const files: BootFiles = { programs: new Map(), agents: new Map(), offered: {}, withheld: {} };
  for (const platform of Object.keys(platforms) as Platform[]) {
    const { architecture, programs } = platforms[platform];
    const faults = new Set<string>();
    for (const [tftpName, file] of programs) {
      const program = await readProgram(join(ipxeDir, file), platforms[platform]);
      if (typeof program === "string") faults.add(`${program} (--ipxe-dir)`);
      else files.programs.set(tftpName, program);
    }
    const folder = join(agentDir, architecture);
    const agentFault = (await faultOf(join(folder, kernelName))) ?? (await faultOf(join(folder, initrdName)));
    if (agentFault) faults.add(`${agentFault} (--agent-dir)`);
    else files.agents.set(agentName(architecture), folder);

    const [best] = programs.find(([tftpName]) => files.programs.has(tftpName)) ?? [];
    if (best && !agentFault) files.offered[platform] = best;
    else files.withheld[platform] = [...faults].join("; ");

    // A site's DHCP server may name either build, so the one stands in for the other.
    const standIn = best === undefined ? undefined : files.programs.get(best);
    for (const [tftpName] of programs) {
      if (standIn && !files.programs.has(tftpName)) files.programs.set(tftpName, standIn);
    }
  }
  return files;
}

/** Makes the programs run `script` when they start. Gives the names of those that cannot be made to. */
export function embedScript({ programs }: BootFiles, script: string): string[] {
  const left: string[] = [];
  for (const [name, program] of programs) {
    const patched = withScript(program, script);
    if (patched) programs.set(name, patched);
    else left.push(name);
  }
  programs.set(autoexecName, Buffer.from(script));
  return left;
}

/** The program, or what is wrong with it. */
async function readProgram(path: string, platform: PlatformFiles): Promise<Buffer | string> {
  const fault = await faultOf(path, maxProgramBytes);
  if (fault) return fault;
  const program = await readFile(path);
  return platform.matches(program) ? program : `${path} is not ${platform.expected}`;
}

async function faultOf(path: string, maxBytes = Infinity): Promise<string | undefined> {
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
function efiMachineOf(file: Buffer): number | undefined {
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
