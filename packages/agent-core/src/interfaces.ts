import type { HostInterface } from "./host.ts";
import { cut, LIMITS } from "./text.ts";

const NOBODYS_MACS = ["00:00:00:00:00:00", "ff:ff:ff:ff:ff:ff"];

type Reported = Omit<HostInterface, "randomMac" | "usb" | "speedMbps">;

/**
 * The interfaces whose MACs identify the machine. A random MAC changes at each boot, and a BMC's USB link has the
 * same one on every board of a model, so those count only if the machine booted from them.
 */
export function selectInterfaces(interfaces: HostInterface[], bootMac: string): Reported[] {
  const byMac = new Map<string, Reported>();
  for (const { index, name, mtu, flags, addresses, randomMac, usb, ...rest } of interfaces) {
    const mac = rest.mac.toLowerCase();
    if (!/^[\da-f]{2}(:[\da-f]{2}){5}$/.test(mac) || NOBODYS_MACS.includes(mac)) continue;
    if ((randomMac || usb) && mac !== bootMac) continue;
    // A VLAN or a bond shares the MAC of the interface under it.
    const entry = byMac.get(mac) ?? {
      index,
      name: cut(name),
      mac,
      mtu,
      flags: flags.map((f) => cut(f)),
      addresses: [],
      driver: rest.driver && cut(rest.driver, LIMITS.fact),
      firmwareVersion: rest.firmwareVersion && cut(rest.firmwareVersion, LIMITS.fact),
    };
    entry.addresses = [...new Set([...entry.addresses, ...addresses])].slice(0, LIMITS.addresses);
    byMac.set(mac, entry);
  }

  const selected = [...byMac.values()].slice(0, LIMITS.interfaces);
  const boot = byMac.get(bootMac);
  return boot && !selected.includes(boot) ? selected.with(-1, boot) : selected;
}
