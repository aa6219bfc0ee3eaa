import { bootEntry, describesEntry, findLoader, type Partition, placedInBootOrder } from "@ingot/disk-image";
import type { EfiVariables, HostDisk } from "../host.ts";

const DESCRIPTION = "Ingot installed system";

const nameOf = (number: number): string => `Boot${number.toString(16).toUpperCase().padStart(4, "0")}`;

/** The entry that an earlier install made, so that they do not pile up in the firmware's memory. Else a free one. */
async function numberFor(variables: EfiVariables): Promise<number> {
  const taken = (await variables.names()).flatMap((name) =>
    /^Boot[\dA-F]{4}$/.test(name) ? parseInt(name.slice(4), 16) : [],
  );
  for (const number of taken) {
    if (describesEntry(DESCRIPTION, (await variables.read(nameOf(number))) ?? Buffer.alloc(0))) return number;
  }
  let free = 0;
  while (taken.includes(free)) free++;
  return free;
}

/** Gives the loader's path. */
export async function addBootEntry(
  variables: EfiVariables,
  disk: HostDisk,
  partitions: Partition[],
  first: boolean,
): Promise<string> {
  const esp = partitions.find(({ isEsp }) => isEsp);
  if (!esp) throw new Error("the image has no EFI system partition");
  const volume = (await disk.volumes?.())?.find(({ number }) => number === esp.number);
  const loader = await volume?.browse((files) => findLoader(files, process.arch === "arm64" ? "aa64" : "x64"));
  if (!loader) throw new Error("no loader was found on the image's EFI system partition");

  const number = await numberFor(variables);
  const current = await variables.read("BootCurrent");
  const place = first ? "first" : { behind: current?.length === 2 ? current.readUInt16LE() : undefined };
  const order = (await variables.read("BootOrder")) ?? Buffer.alloc(0);
  await variables.write({
    [nameOf(number)]: bootEntry(DESCRIPTION, esp, loader),
    BootOrder: placedInBootOrder(order, number, place),
  });
  return loader;
}
