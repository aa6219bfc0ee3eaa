import { known, plainText, type BmcInventory } from "../inventory.ts";
import { amountAt, at, stringAt } from "./json.ts";

// From one Redfish resource to one entry of the inventory, or to none.

const maxInt32 = 2 ** 31 - 1;

export const textAt = (body: unknown, ...keys: string[]): string | undefined => plainText(at(body, ...keys));

function countAt(body: unknown, ...keys: string[]): number | undefined {
  const amount = amountAt(body, ...keys);
  return Number.isInteger(amount) && Number(amount) <= maxInt32 ? amount : undefined;
}

const isEmptySlot = (body: unknown): boolean => at(body, "Status", "State") === "Absent";

export function nameplateOf(body: unknown): BmcInventory["system"] {
  return known({
    manufacturer: textAt(body, "Manufacturer"),
    productName: textAt(body, "Model") ?? textAt(body, "PartNumber"),
    serialNumber: textAt(body, "SerialNumber"),
  });
}

export function processorIn(body: unknown): BmcInventory["processors"] {
  if (isEmptySlot(body) || (stringAt(body, "ProcessorType") ?? "CPU") !== "CPU") return [];
  const speed = countAt(body, "OperatingSpeedMHz") ?? countAt(body, "MaxSpeedMHz");
  const counts = { coreCount: countAt(body, "TotalCores"), threadCount: countAt(body, "TotalThreads") };
  return [known({ ...nameplateOf(body), speed, ...counts })];
}

/** For a BMC that only counts its processors. */
export function processorsInSummary(summary: unknown): BmcInventory["processors"] {
  const sockets = Math.min(countAt(summary, "Count") ?? 0, 256);
  const each = (key: string): number | undefined => Math.floor((countAt(summary, key) ?? 0) / sockets) || undefined;
  return Array.from({ length: sockets }, () =>
    known({
      productName: textAt(summary, "Model"),
      coreCount: each("CoreCount"),
      threadCount: each("LogicalProcessorCount"),
    }),
  );
}

export function moduleIn(body: unknown): BmcInventory["memoryModules"] {
  const size = countAt(body, "CapacityMiB");
  if (isEmptySlot(body) || size === undefined) return [];
  const [type, speed] = [textAt(body, "MemoryDeviceType"), countAt(body, "OperatingSpeedMhz")];
  return [known({ ...nameplateOf(body), type, size, speed })];
}

export function diskIn(body: unknown): BmcInventory["disks"] {
  if (isEmptySlot(body)) return [];
  const medium = (["HDD", "SSD"] as const).find((name) => name === at(body, "MediaType"));
  // Dell names the bus where others name the protocol.
  const type = ["NVMe", "PCIe"].includes(stringAt(body, "Protocol") ?? "") ? ("NVMe" as const) : medium;
  const size = Math.floor(amountAt(body, "CapacityBytes") ?? 0) || undefined;
  return [known({ ...nameplateOf(body), type, size, firmwareVersion: textAt(body, "Revision") })];
}

/** The address in use comes first, because that is the one that the machine boots with. */
export function macOf(body: unknown): string | undefined {
  return ["MACAddress", "PermanentMACAddress"]
    .map((key) => stringAt(body, key)?.toLowerCase().replaceAll("-", ":") ?? "")
    .find((mac) => /^[\da-f]{2}(:[\da-f]{2}){5}$/.test(mac) && !/^(00:){5}00$|^(ff:){5}ff$/.test(mac));
}

export function interfaceIn(body: unknown): BmcInventory["interfaces"] {
  const mac = macOf(body);
  // The USB link between host and BMC has the same MAC in every machine of a model.
  const leadsToBmc = at(body, "Links", "HostInterface") !== undefined;
  if (mac === undefined || leadsToBmc || isEmptySlot(body)) return [];
  return [{ mac, ...known({ name: textAt(body, "Id"), speedMbps: countAt(body, "SpeedMbps") }) }];
}
