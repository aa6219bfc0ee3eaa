import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { has } from "./sysfs.ts";

/** The entry point followed by the table. The entry point holds the version, on which the UUID's byte order depends. */
export async function readSmbios(sys: string): Promise<Uint8Array | undefined> {
  const tables = join(sys, "firmware/dmi/tables");
  if (!has(tables, "DMI")) return undefined;
  return Buffer.concat(await Promise.all(["smbios_entry_point", "DMI"].map((name) => readFile(join(tables, name)))));
}
