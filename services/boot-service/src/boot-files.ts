import { join } from "node:path";
import type { Platform } from "@ingot/dhcp";
import { agentName, type Architecture, initrdName, kernelName } from "@ingot/lifecycle";
import { grubName, loadSignedLoaders, shimName, type SignedLoaders } from "./grub/signed-loaders.ts";
import { autoexecName, withScript } from "./ipxe/embed.ts";
import { efiMachineOf, faultOf, type ProgramKind, readProgram } from "./program-file.ts";

export interface BootFiles {
  /** iPXE builds, shim and GRUB by their TFTP names. */
  programs: Map<string, Buffer>;
  /** The folder of each agent that is complete, by its name under /env. */
  agents: Map<string, string>;
  /** The program to offer to each platform that can get all the way to an agent. */
  offered: Partial<Record<Platform, string>>;
  /** Why each other platform is not offered. */
  withheld: Partial<Record<Platform, string>>;
  /** For Secure Boot: the loaders of each architecture, or what is wrong with them. */
  signed: Record<Architecture, SignedLoaders | string>;
}

interface PlatformFiles extends ProgramKind {
  architecture: Architecture;
  /** Sidero's names and Debian's, the preferred first. SNP builds use the firmware's driver, so they suit any NIC. */
  programs: [tftpName: string, file: string][];
}

export type UefiPlatform = Exclude<Platform, "bios">;

/** `ipxe` is the build with iPXE's own NIC drivers. */
export const uefiBuilds: Record<UefiPlatform, { architecture: Architecture; ipxe: string }> = {
  "uefi-x64": { architecture: "amd64", ipxe: "ipxe.efi" },
  "uefi-arm64": { architecture: "arm64", ipxe: "ipxe-arm64.efi" },
};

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

export async function loadBootFiles(ipxeDir: string, agentDir: string, shimDir: string): Promise<BootFiles> {
  const signed = { amd64: await loadSignedLoaders(shimDir, "amd64"), arm64: await loadSignedLoaders(shimDir, "arm64") };
  const files: BootFiles = { programs: new Map(), agents: new Map(), offered: {}, withheld: {}, signed };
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
  for (const architecture of ["amd64", "arm64"] as const) {
    const loaders = signed[architecture];
    if (typeof loaders === "string") continue;
    files.programs.set(shimName(architecture), loaders.shim).set(grubName(architecture), loaders.netGrub);
  }
  return files;
}

const ipxeNames = new Set(Object.values(platforms).flatMap(({ programs }) => programs.map(([name]) => name)));

/** Makes the iPXE builds run `script` when they start. Gives the names of those that cannot be made to. */
export function embedScript({ programs }: BootFiles, script: string): string[] {
  const left: string[] = [];
  for (const [name, program] of programs) {
    if (!ipxeNames.has(name)) continue;
    const patched = withScript(program, script);
    if (patched) programs.set(name, patched);
    else left.push(name);
  }
  programs.set(autoexecName, Buffer.from(script));
  return left;
}
