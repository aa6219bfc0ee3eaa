import { totalsOf, type Hardware, type Server } from "@ingot/api";

/** Ingot owns every label under this prefix. */
export const hardwareLabelPrefix = "hardware.ingot.dev/";

/** The nearest text that Kubernetes takes as a label's value. It may be empty. */
function labelValue(text: string): string {
  return text
    .replace(/\((R|TM)\)/gi, "")
    .replace(/[^A-Za-z0-9_.]+/g, "-")
    .replace(/^[-_.]+/, "")
    .slice(0, 63)
    .replace(/[-_.]+$/, "");
}

/** What vendors leave in fields that they did not fill in. */
const filler = /^(to be filled by o\.?e\.?m\.?|default string|not specified|system (manufacturer|product name))$/i;

function facts(hardware: Hardware): Record<string, string | number | boolean | undefined> {
  const { system, compute, storage, network, pciDevices, gpus = [], firmware, tpm } = hardware;
  const { cores, threads, sockets, memoryMiB, disks, fastestLinkMbps } = totalsOf(hardware);
  const disksOf = (type: string): number | undefined => storage && disks.filter((disk) => disk.type === type).length;
  // By name, so that a machine on two switches keeps its label whichever NIC the kernel finds first.
  const switches = (network?.interfaces ?? []).map(({ lldp }) => {
    return labelValue(lldp?.systemName ?? "") || labelValue(lldp?.chassisId ?? "");
  });
  const [gpu] = gpus;
  return {
    vendor: system?.manufacturer,
    model: system?.productName,
    cpu: compute?.processors?.[0]?.productName,
    sockets: sockets || undefined,
    cores: cores || undefined,
    threads: threads || undefined,
    "memory-gib": Math.floor(memoryMiB / 1024) || undefined,
    disks: storage && disks.length,
    "disks-nvme": disksOf("NVMe"),
    "disks-ssd": disksOf("SSD"),
    "disks-hdd": disksOf("HDD"),
    // "None" is said only by an inventory that looked: the stock agent's has no PCI devices and no boot mode.
    gpus: gpu || pciDevices ? gpus.length : undefined,
    "gpu-vendor": gpu?.vendor,
    "gpu-model": gpu?.vendorId && gpu.deviceId && `${gpu.vendorId}-${gpu.deviceId}`,
    tpm: tpm?.version ?? (firmware?.bootMode && "none"),
    "boot-mode": firmware?.bootMode,
    "secure-boot": firmware?.secureBoot,
    "bios-version": firmware?.biosVersion,
    "bmc-version": firmware?.bmcVersion,
    "link-mbps": fastestLinkMbps || undefined,
    switch: switches.filter(Boolean).sort()[0],
  };
}

/** The labels that describe this hardware. A fact that is not known has none. */
export function hardwareLabels(hardware: Hardware = {}): Record<string, string> {
  const labels = Object.entries(facts(hardware)).flatMap(([name, fact]): [string, string][] => {
    const text = String(fact ?? "");
    const value = filler.test(text) ? "" : labelValue(text);
    return value ? [[hardwareLabelPrefix + name, value]] : [];
  });
  return Object.fromEntries(labels);
}

/** How the Server's labels must change to describe this hardware, with null for a removal. Undefined if they do. */
export function hardwareLabelChanges(
  { metadata: { labels = {} } }: Server,
  hardware: Hardware | undefined,
): Record<string, string | null> | undefined {
  const wanted = hardwareLabels(hardware);
  const stale = Object.keys(labels).filter((key) => key.startsWith(hardwareLabelPrefix) && !(key in wanted));
  const changes: [string, string | null][] = [
    ...stale.map((key): [string, null] => [key, null]),
    ...Object.entries(wanted).filter(([key, value]) => labels[key] !== value),
  ];
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
