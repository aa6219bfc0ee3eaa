const DEFAULT_SETTLE_SECONDS = 5;
const MAX_SETTLE_SECONDS = 120;

/** The last value given for a key. Spaces between double quotes belong to the argument, as they do for the kernel. */
export function kernelArgument(commandLine: string, key: string): string | undefined {
  const words = commandLine.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? [];
  return words
    .map((word) => word.replaceAll('"', ""))
    .findLast((word) => word.startsWith(`${key}=`))
    ?.slice(key.length + 1);
}

/** The kernel arguments that bring the machine up. The agent proper reads the rest. */
export function bootSettings(commandLine: string): { mac: string; quietMs: number } {
  const mac = kernelArgument(commandLine, "sidero.mac")?.toLowerCase().replaceAll("-", ":") ?? "";
  if (!/^[0-9a-f]{2}(:[0-9a-f]{2}){5}$/.test(mac)) {
    throw new Error("the kernel argument sidero.mac must be the MAC of the interface that the machine booted from");
  }
  const settle = kernelArgument(commandLine, "ingot.settle") ?? String(DEFAULT_SETTLE_SECONDS);
  if (!/^[1-9]\d*$/.test(settle) || Number(settle) > MAX_SETTLE_SECONDS) {
    throw new Error(`the kernel argument ingot.settle must be a number of seconds from 1 to ${MAX_SETTLE_SECONDS}`);
  }
  return { mac, quietMs: Number(settle) * 1000 };
}
