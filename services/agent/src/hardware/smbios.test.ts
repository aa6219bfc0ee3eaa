import { expect, test } from "@jest/globals";
import { fakeSysfs } from "../testing/fake-sysfs.ts";
import { readSmbios } from "./smbios.ts";

test("gives the entry point and then the table, or nothing where the firmware has none", async () => {
  await using sys = fakeSysfs();
  expect(await readSmbios(sys.path)).toBeUndefined();

  sys.write("firmware/dmi/tables", { DMI: Buffer.from("table"), smbios_entry_point: Buffer.from("_SM3_") });
  expect(await readSmbios(sys.path)).toEqual(Buffer.from("_SM3_table"));
});
