export interface KernelArgs {
  /** agent-api, as an https URL. */
  api: URL;
  pins: string[];
  bootToken: string;
  /** The interface that the machine booted from, or empty. */
  bootMac: string;
  /** Its tag, or empty. */
  bootVlan: string;
  /** Each HOST:PORT, or empty. Only an install and a hand-over need them. */
  bootService: string;
  metadata: string;
  /** How long to wait for switches to speak LLDP, if that was given. */
  lldpMs: number | undefined;
}

/** Splits a command line as Linux does: quotes protect spaces, and the last value of a key wins. */
export function parseCommandLine(commandLine: string): Map<string, string> {
  const words = commandLine.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? [];
  return new Map(
    words.map((word) => {
      const [key = "", ...value] = word.replaceAll('"', "").split("=");
      return [key, value.join("=")];
    }),
  );
}

export function readKernelArgs(commandLine: string): KernelArgs {
  const args = parseCommandLine(commandLine);
  const required = (key: string): string => {
    const value = args.get(key);
    if (value) return value;
    throw new Error(
      `The kernel command line has no ${key}, so this machine was not booted into the agent and nothing was touched. ` +
        "Boot it from the network through boot-service.",
    );
  };
  const invalid = (key: string, form: string): Error =>
    new Error(`The kernel argument ${key} must be ${form}. Check the flags of boot-service.`);

  const address = required("ingot.api");
  const api = /^(\[[\da-f:.]+\]|[\w.-]+):\d+$/i.test(address) ? URL.parse(`https://${address}`) : null;
  if (!api) throw invalid("ingot.api", "HOST:PORT");
  const pins = required("ingot.pins").split(",");
  if (!pins.every((pin) => /^[\w-]{43}$/.test(pin))) throw invalid("ingot.pins", "a list of base64url SHA-256 hashes");
  const bootToken = required("ingot.token");
  if (!/^[!-~]+$/.test(bootToken)) throw invalid("ingot.token", "printable ASCII");
  const lldpWait = args.get("ingot.lldp-wait");
  if (lldpWait !== undefined && !(/^[1-9]\d*$/.test(lldpWait) && Number(lldpWait) <= 300)) {
    throw invalid("ingot.lldp-wait", "1 to 300 seconds");
  }
  const bootMac = (args.get("sidero.mac") ?? "").toLowerCase().replaceAll("-", ":");
  const [bootService = "", metadata = "", tag = ""] = ["sidero.endpoint", "ingot.metadata", "ingot.vlan"].map((key) =>
    args.get(key),
  );
  return {
    api,
    pins,
    bootToken,
    bootMac,
    bootVlan: tag === "0" ? "" : tag,
    bootService,
    metadata,
    lldpMs: lldpWait === undefined ? undefined : Number(lldpWait) * 1000,
  };
}
