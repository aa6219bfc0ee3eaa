import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { publicData } from "@ingot/local-cluster";
import { parseSmbios } from "./index.ts";

const dir = publicData("smbios");
const withData = dir ? test : test.skip;
const memoryTypes: Record<number, string> = { 2: "Unknown", 24: "DDR3", 26: "DDR4", 34: "DDR5" };

type Fields = Record<string, string & number>;

// The expected parse of this table took its entry point for a record, which swallowed the BIOS record after it.
// These strings are in the file.
const missedBios: Record<string, object> = {
  "Beelink-EQ12": { vendor: "American Megatrends International, LLC.", version: "N95V106", releaseDate: "12/15/2023" },
};

withData.each([
  "ASRock-Single-Ryzen",
  "Beelink-EQ12",
  "Dell-PowerEdge-R630-Dual-Xeon",
  "HyperV",
  "SuperMicro-Dual-Xeon",
  "SuperMicro-Quad-Opteron",
])("parses the table of a real %s as go-smbios does", (name) => {
  const { version: _, firmwareComponents: __, ...parsed } = parseSmbios(readFileSync(join(dir!, `${name}.dmi`)));
  const expected = JSON.parse(readFileSync(join(dir!, `${name}.json`), "utf8"));
  const { BIOSInformation: bios, SystemInformation: system, BaseboardInformation: board } = expected;

  expect(parsed).toEqual({
    bios: missedBios[name] ?? { vendor: bios.Vendor, version: bios.Version, releaseDate: bios.ReleaseDate },
    system: {
      uuid: system.UUID,
      manufacturer: system.Manufacturer,
      productName: system.ProductName,
      version: system.Version,
      serialNumber: system.SerialNumber,
      skuNumber: system.SKUNumber,
      family: system.Family,
    },
    board: {
      manufacturer: board.Manufacturer,
      productName: board.Product,
      version: board.Version,
      serialNumber: board.SerialNumber,
    },
    processors: (expected.ProcessorInformation ?? []).map((cpu: Fields) => ({
      socket: cpu.SocketDesignation,
      populated: (cpu.Status & 0x40) !== 0,
      manufacturer: cpu.ProcessorManufacturer,
      version: cpu.ProcessorVersion,
      serialNumber: cpu.SerialNumber,
      maxSpeedMhz: cpu.MaxSpeed,
      currentSpeedMhz: cpu.CurrentSpeed,
      coreCount: cpu.CoreCount,
      threadCount: cpu.ThreadCount,
    })),
    memoryDevices: (expected.MemoryDevices ?? []).map((dimm: Fields) => ({
      locator: dimm.DeviceLocator,
      populated: dimm.Size !== 0,
      manufacturer: dimm.Manufacturer,
      partNumber: dimm.PartNumber,
      serialNumber: dimm.SerialNumber,
      type: memoryTypes[dimm.MemoryType],
      sizeMb: dimm.Size === 0x7fff ? dimm.ExtendedSize : dimm.Size,
      speedMts: dimm.Speed,
      configuredSpeedMts: dimm.ConfiguredMemorySpeed,
    })),
  });
});
