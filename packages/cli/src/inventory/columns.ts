export type Field =
  | "name"
  | "serial"
  | "uuid"
  | "macs"
  | "hostname"
  | "manufacturer"
  | "model"
  | "labels"
  | "bmc"
  | "bmcPort"
  | "bmcInterface"
  | "bmcFingerprint"
  | "user"
  | "password";

export interface Column {
  header: string;
  field: Field;
  /** Of two columns for one field, the one whose name is more exact is read. */
  isExact: boolean;
  /** The label that a `label:KEY` column holds. */
  labelKey?: string;
}

/** The fields that say which machine a row is. */
export const identifying: readonly Field[] = ["name", "serial", "uuid", "macs", "bmc"];

const bmcWord =
  "(?:i?bmc|i?drac\\d{0,2}|ilo\\d?|ilom|ipmi|xcc\\d?|imm\\d?|cimc|irmc|redfish|oobm?|outofband|mgmt|management)+";
const aboutBmc = new RegExp(`^(?:dedicated)?${bmcWord}|${bmcWord}$`);
const whole = "(?:system|server|product|machine|node|device|unit)";
const number = "(?:numbers?|num|no|nr)?";
const tag = `(?:dell|${whole})?(?:service|svc)tags?${number}`;
const serial = `(?:serials?${number}|serno|sn|serien?(?:nummer|nr)|n(?:o|umero)?d[ei]serie)`;
const maker = "(?:manufacturer|mf[rg]|vendor|oem|dell|hpe?|supermicro|lenovo)";
/** Only these may stand beside MAC, so that a switch's or a disk's is not taken for the machine's. */
const port = `(?:${[
  "host|system|server|pxe|boot|primary|secondary|first|second|data",
  "nic|eth|ethernet|lan|network|adapter|port|slot|en[ops]|(?<=\\d)(?:[sf]|np|g|gb|gbe)|\\d",
  "onboard|embedded|integrated|(?:flex|flexible)?lom|ocp|aoc|r?ndc",
].join("|")})`;
const mac = "(?:adresse|direccion|indirizzo|endereco)?(?:macs?|hwaddr(?:ess)?|hardwareaddress)";
const address = "address|addr|adresse?|adres";
const user = "user(?:name|id)?|login|account|benutzer(?:name)?|utilisateur|usuario|utente|gebruiker(?:snaam)?";
const password = "pass(?:word|wd)?|pwd?|passwort|kennwort|motdepasse|contrasena|senha|wachtwoord";
const account = "(?:root|admin|administrator|secure|user|login)?";

type Pattern = readonly [pattern: RegExp, field: Field, isExact: boolean];

const pattern = (source: string, field: Field, isExact = true): Pattern => [
  new RegExp(`^(?:${source})$`),
  field,
  isExact,
];

/** For what is left of a header that names the BMC. Its MAC is not among them: the machine never boots from that. */
const ofBmc = [
  pattern(`(?:ip(?:v[46])?)?(?:${address})?|endpoint`, "bmc"),
  pattern(`(?:static|lan|host|adresse|direccion|indirizzo)?ip(?:v[46])?(?:${address})?(?:static|hostname)?`, "bmc"),
  pattern("url|host(?:name)?|fqdn|dns(?:name)?", "bmc", false),
  pattern("port", "bmcPort"),
  pattern("interface|protocol|driver", "bmcInterface"),
  pattern("(?:tls|certificate)?fingerprint", "bmcFingerprint"),
  pattern(`(?:admin)?(?:${user})`, "user"),
  pattern(`${account}(?:${password})`, "password"),
];

/** A bare "IP address" or "port" is not among these, since it may as well be the system's or a switch's. */
const ofMachine = [
  pattern("name", "name"),
  pattern(`${whole}name`.replace("product|", ""), "name", false),
  pattern(`${serial}?${tag}${serial}?|(?:${whole}|${maker})${serial}`, "serial"),
  pattern(`(?:chassis)?${serial}`, "serial", false),
  pattern(`(?:${whole}|smbios|bios)?[ug]uid(?:smbios)?`, "uuid"),
  pattern(`${port}*${mac}(?:addresses|${address}|id)?${port}*`, "macs"),
  pattern("hostname", "hostname"),
  pattern("manufacturer|hersteller|fabricante?", "manufacturer"),
  pattern("vendor|make", "manufacturer", false),
  pattern(`${whole}?model[leo]?(?:name)?`, "model"),
  pattern("product(?:name)?", "model", false),
  pattern("labels?", "labels"),
  pattern("protocol", "bmcInterface", false),
  pattern(user, "user", false),
  pattern(password, "password", false),
];

const longestHeader = 400;

export function columnOf(text: string): Column | undefined {
  if (text.length > longestHeader) return undefined;
  const header = text.trim().replace(/\s+/g, " ");
  const [, labelKey] = /^labels? ?[:.] ?(\S+)$/i.exec(header) ?? [];
  if (labelKey) return { header, field: "labels", isExact: true, labelKey };

  const word = header
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z\d]|default|factory|unique|initial/g, "");
  const [patterns, rest] = aboutBmc.test(word) ? [ofBmc, word.replace(aboutBmc, "")] : [ofMachine, word];
  const [, field, isExact = false] = patterns.find(([test]) => test.test(rest)) ?? [];
  return field && { header, field, isExact };
}

/** The column that each header stands for, or undefined where it is to be ignored. */
export function columnsOf(headers: readonly string[]): (Column | undefined)[] {
  const all = headers.map(columnOf);
  return all.map((column) => {
    if (!column || column.field === "macs" || (column.field === "labels" && !column.labelKey)) return column;
    const rivals = all.filter(
      (other) => other !== column && other?.field === column.field && other.labelKey === column.labelKey,
    );
    if (!column.isExact && rivals.some((other) => other?.isExact)) return undefined;
    const equal = rivals.find((other) => other?.isExact === column.isExact);
    if (!equal) return column;
    throw new Error(`The columns "${column.header}" and "${equal.header}" mean the same. Remove or rename one.`);
  });
}
