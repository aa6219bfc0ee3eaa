import { join } from "node:path";
import type { Architecture } from "@ingot/lifecycle";
import { efiMachineOf, hasSignature, type ProgramKind, readProgram } from "../program-file.ts";

/** What a machine with Secure Boot starts in the place of iPXE. No byte of these may be changed. */
export interface SignedLoaders {
  shim: Buffer;
  /** Reads /grub/grub.cfg from the TFTP server. */
  netGrub: Buffer;
  /** Finds the disc that has the file /.disk/info, and reads its /boot/grub/grub.cfg. It has no TFTP. */
  cdGrub: Buffer;
}

const efi = { amd64: { suffix: "x64", machine: 0x8664 }, arm64: { suffix: "aa64", machine: 0xaa64 } };

export const efiSuffix = (architecture: Architecture): string => efi[architecture].suffix;

export const shimName = (architecture: Architecture): string => `shim${efiSuffix(architecture)}.efi`;

/** The name under which shim looks for its next stage, beside itself. */
export const grubName = (architecture: Architecture): string => `grub${efiSuffix(architecture)}.efi`;

/** The loaders, or what is wrong with them. */
export async function loadSignedLoaders(dir: string, architecture: Architecture): Promise<SignedLoaders | string> {
  const { suffix, machine } = efi[architecture];
  const kind: ProgramKind = {
    expected: `a signed EFI application for ${architecture}`,
    matches: (program) => efiMachineOf(program) === machine && hasSignature(program),
  };
  const read = (name: string): Promise<Buffer | string> => readProgram(join(dir, `${name}${suffix}.efi`), kind);
  const [shim, netGrub, cdGrub] = await Promise.all([read("shim"), read("grubnet"), read("gcd")]);
  if (typeof shim !== "string" && typeof netGrub !== "string" && typeof cdGrub !== "string") {
    return { shim, netGrub, cdGrub };
  }
  return `${[shim, netGrub, cdGrub].filter((each) => typeof each === "string").join("; ")} (--shim-dir)`;
}
