import type { Server } from "@ingot/api";
import { bootTarget } from "@ingot/lifecycle";
import { uefiBuilds, type UefiPlatform } from "../boot-files.ts";
import type { Context } from "../context.ts";
import { shimName } from "../grub/signed-loaders.ts";
import { chooseUefiProgram } from "./choose.ts";

export interface ProgramChoice {
  tftpName: string;
  isShim: boolean;
  why: string | undefined;
}

interface Client {
  platform: UefiPlatform;
  mac: string;
  server: Server | undefined;
  grubFindsIngot: boolean;
}

/** The file that one machine's UEFI firmware is offered, out of those that are present. */
export function uefiProgramFor(
  { settings, files, fleet, tries }: Context,
  { platform, mac, server, grubFindsIngot }: Client,
): ProgramChoice | undefined {
  const best = files.offered[platform];
  if (best === undefined) return undefined;
  const secureBoot = server?.spec.hardware?.firmware?.secureBoot;
  const last = tries.lastOf(mac);
  // Working out what it is to boot costs more than all the rest, and matters only where there is a sign of Secure Boot.
  const machine = server && (secureBoot || last) ? fleet.machine(server.metadata.name) : undefined;
  const { program, why } = chooseUefiProgram({
    asked: server?.spec.boot?.uefiProgram,
    fleetDefault: settings.uefiProgram,
    secureBoot,
    isDueForDisk: machine !== undefined && bootTarget(machine) === "disk",
    last,
    grubFindsIngot,
  });
  const { architecture, ipxe } = uefiBuilds[platform];
  if (program !== "shim") return { tftpName: program === "ipxe" ? ipxe : best, isShim: false, why };

  const loaders = files.signed[architecture];
  if (typeof loaders !== "string") return { tftpName: shimName(architecture), isShim: true, why };
  const wish = why ?? "--uefi-program says so";
  return { tftpName: best, isShim: false, why: `shim cannot be offered, although ${wish}: ${loaders}` };
}
