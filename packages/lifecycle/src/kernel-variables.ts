// Sidero passed an Environment's arguments to iPXE unread, so iPXE replaced each ${...} in them with one of its settings.

/** What a machine said of itself when it asked what to boot. */
export type MachineVariables = Record<"uuid" | "mac" | "serial" | "hostname" | "domain", string>;

const maxTextLength = 64;

/** Stands for any machine, when checking that the arguments leave enough room. */
export const longestVariables: MachineVariables = {
  uuid: "u".repeat(36),
  mac: "m".repeat(17),
  serial: "s".repeat(maxTextLength),
  hostname: "h".repeat(maxTextLength),
  domain: "d".repeat(maxTextLength),
};

export const noVariables: MachineVariables = { uuid: "", mac: "", serial: "", hostname: "", domain: "" };

/** Settings that iPXE is left to fill in. Each is short, and made of digits, letters and separators by its type. */
const fixedForms =
  /\$\{(?:net(?:\d{1,2}|X)\/)?(?:mac(?::hex(?:hyp|raw)?)?|ip|netmask|gateway|dns|next-server|buildarch)\}/g;

export const variablesHelp =
  "${uuid}, ${mac}, ${serial}, ${hostname}, ${domain}, ${ip}, ${netmask}, ${gateway}, ${dns}, ${next-server} and ${buildarch}";

/** Text from a DHCP server or a label must not be able to end its word, or start a setting of its own. */
function encoded(text: string): string {
  const parts = [...Buffer.from(text)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[\w.:-]/.test(character) ? character : `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  });
  return parts.join("").slice(0, maxTextLength).replace(/%.?$/, "");
}

export function fillVariables(arg: string, variables: MachineVariables): string {
  if (!arg.includes("$")) return arg;
  const known = /\$\{(uuid|mac|serial|hostname|domain)(?::uristring)?\}/g;
  return arg.replace(known, (_, name: keyof MachineVariables) => encoded(variables[name]));
}

/** The text as iPXE could leave it, if every setting that it fills in came out as `value`. */
export function afterIpxe(text: string, value: string): string {
  return text.includes("$") ? text.replace(fixedForms, value) : text;
}
