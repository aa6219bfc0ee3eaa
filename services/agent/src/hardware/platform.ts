import { join } from "node:path";
import type { HostPciDevice, HostPlatform } from "@ingot/agent-core";
import { attribute, binaryAttribute, driverOf, entries, has } from "./sysfs.ts";

/** Init mounts these, read-only. */
const VARIABLES = "firmware/efi/efivars";
const SECURE_BOOT = "SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";
/** A variable's value follows its attributes. */
const VALUE_OFFSET = 4;
const TPM_VERSIONS: Partial<Record<string, string>> = { "1": "1.2", "2": "2.0" };

export function readPlatform(sys: string): HostPlatform {
  const isUefi = has(sys, "firmware/efi");
  const canTell = !isUefi || entries(sys, VARIABLES).length > 0;
  return {
    bootMode: isUefi ? "uefi" : "bios",
    secureBoot: canTell ? binaryAttribute(sys, VARIABLES, SECURE_BOOT)[VALUE_OFFSET] === 1 : undefined,
    tpmVersion: TPM_VERSIONS[attribute(sys, "class/tpm/tpm0/tpm_version_major")] ?? "",
    pciDevices: listPci(join(sys, "bus/pci/devices")),
  };
}

function listPci(bus: string): HostPciDevice[] {
  return (
    entries(bus)
      // A virtual function is a slice of a device that is listed already.
      .filter((address) => !has(bus, address, "physfn"))
      .map((address) => ({
        address,
        classCode: Number(attribute(bus, address, "class")),
        vendorId: Number(attribute(bus, address, "vendor")),
        deviceId: Number(attribute(bus, address, "device")),
        driver: driverOf(bus, address),
      }))
  );
}
