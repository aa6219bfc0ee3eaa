import type { BootFromDiskMethod } from "@ingot/api";
import { initrdName, kernelName } from "@ingot/lifecycle";
import type { KernelBoot } from "../answer/kernel-boot.ts";

const identity = [
  "uuid=${uuid}",
  "mac=${netX/mac:hexhyp}",
  "domain=${domain:uristring}",
  "hostname=${hostname:uristring}",
  "serial=${serial:uristring}",
  "arch=${buildarch}",
  "ifname=${netX/ifname}",
].join("&");

/**
 * Asks /ipxe what to boot: first over the NIC that loaded this script (netX is the one opened last), then over each
 * NIC in turn, for ten rounds. It keeps to commands that iPXE had in 2019.
 */
export function bootstrapScript(baseUrl: string, { builtIn = false } = {}): string {
  return script(
    "prompt --key 0x02 --timeout 2000 Ctrl-B opens the iPXE shell && shell ||",
    "set round:int32 0",
    "set nic:int32 0",
    // Nothing loaded a built-in script, so no NIC has an address yet.
    ...(builtIn ? ["goto next"] : []),
    ":ask",
    // A failed attempt may leave an initrd behind, which the next kernel would be given too.
    "imgfree",
    `chain --timeout 30000 ${baseUrl}/ipxe?${identity} && exit ||`,
    // HTTP 404 as BIOS and UEFI builds report it. The http-404 method needs that failure to reach the firmware.
    "set error ${errno}",
    "iseq ${error} 0x2d0c613b && exit 1 ||",
    "iseq ${error} 0x2d0c618e && exit 1 ||",
    ":next",
    "isset ${net${nic}/mac} || goto again",
    "set name net${nic}",
    "inc nic",
    "ifclose",
    "dhcp ${name} && goto ask || goto next",
    ":again",
    "sleep 5",
    "set nic:int32 0",
    "inc round",
    "iseq ${round} 10 || goto next",
    "reboot",
  );
}

/** `commandLine` must come from kernel-args.ts, which makes sure that iPXE reads it as text. */
export function kernelScript({ name, commandLine, hasInitrd }: KernelBoot): string {
  const folder = `/env/${encodeURIComponent(name)}`;
  const initrd = hasInitrd ? [`initrd ${folder}/${initrdName}`] : [];
  return script(`kernel ${folder}/${kernelName} ${commandLine}`.trimEnd(), ...initrd, "boot");
}

/** Firmware differs in which of these makes it go on to the disk. */
export const diskAnswers: Record<BootFromDiskMethod, { status: number; body: string }> = {
  "ipxe-exit": { status: 200, body: script("exit") },
  "http-404": { status: 404, body: "" },
  "ipxe-sanboot": { status: 200, body: script("sanboot --no-describe --drive 0x80") },
};

function script(...lines: string[]): string {
  return ["#!ipxe", ...lines, ""].join("\n");
}
