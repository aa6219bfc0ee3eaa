import type { Hardware } from "@ingot/api";

/** Stored for a machine without a UUID, so that its derived name is never taken for one. */
export const noUuid = "00000000-0000-0000-0000-000000000000";

/** Sidero leaves zero values out, and classes written for it compare against what is left. */
export function withoutZeros(hardware: Hardware): Hardware {
  const isZero = (value: unknown): boolean =>
    value === "" || value === 0 || (Array.isArray(value) && value.length === 0);
  return JSON.parse(JSON.stringify(hardware, (_, value: unknown) => (isZero(value) ? undefined : value))) as Hardware;
}

/** What an agent saw, with what it cannot see at once, or at all, taken from what was stored before. */
export function withRemembered(seen: Hardware, stored: Hardware = {}): Hardware {
  const interfaces = seen.network?.interfaces?.map((nic) => {
    const { speed, lldp } = stored.network?.interfaces?.find(({ mac }) => mac === nic.mac) ?? {};
    return { ...nic, speed: nic.speed ?? speed, lldp: nic.lldp ?? lldp };
  });
  const bmcVersion = seen.firmware?.bmcVersion ?? stored.firmware?.bmcVersion;
  return {
    ...seen,
    ...(interfaces && { network: { ...seen.network, interfaces } }),
    ...(bmcVersion && { firmware: { ...seen.firmware, bmcVersion } }),
  };
}
