const GLOBAL_SCOPE = "00";
const FLAGS = { duplicate: 0x08, tentative: 0x40 };

/** How far the kernel is with a device's global addresses, given the text of /proc/net/if_inet6. */
export function ipv6State(table: string, device: string): "waiting" | "ready" | "duplicate" {
  const flags = table
    .split("\n")
    .map((line) => line.split(/ +/))
    .filter(([, , , scope, , name]) => name === device && scope === GLOBAL_SCOPE)
    .map(([, , , , hex = ""]) => Number.parseInt(hex, 16));
  if (flags.some((each) => each & FLAGS.duplicate)) return "duplicate";
  return flags.length > 0 && flags.every((each) => !(each & FLAGS.tentative)) ? "ready" : "waiting";
}
