import { isIPv4 } from "node:net";
import { type BootQuery, parseBootQuery } from "../answer/query.ts";
import type { GrubSettings } from "./kernel-config.ts";

/** Where the signed GRUB looks for its config. Nothing can tell it otherwise. */
export const bootstrapName = "grub/grub.cfg";

/** GRUB has no HTTP, so what it would put in a URL's query goes in a TFTP file name that starts like this. */
export const questionPrefix = "grub/ask?";

/** Read by an answer whose kernel did not start, so that the timeline can say so. */
export const failurePrefix = "grub/failed?";

/** `--set` leaves a variable alone unless the pattern matches, and a file name has room for about 490 characters. */
const cut = (name: string, pattern: string): string => `regexp --set=1:${name} '^(${pattern})' "\${raw_${name}}"`;

const fromDhcp = (name: string, option: number, form: "hex" | "string"): string[] => [
  `net_get_dhcp_option raw_${name} "\${net_default_interface}" ${option} ${form}`,
  cut(name, form === "hex" ? "[0-9a-f]{8}" : "[-_.0-9A-Za-z]{1,64}"),
];

const question = [
  "uuid=${uuid}&mac=${net_default_mac}&arch=${grub_cpu}&ip=${net_default_ip}&server=${net_default_server}",
  "netmask=${netmask}&gateway=${gateway}&dns=${dns}&hostname=${hostname}&domain=${domain}",
  // GRUB cannot encode text, so the one value that may hold anything goes last.
  "serial=${serial}",
].join("&");

/** Asks what to boot, for ten rounds five seconds apart, and then reboots. An answer that works does not return. */
export const bootstrapConfig = [
  "smbios --type 1 --get-uuid 8 --set uuid",
  "smbios --type 1 --get-string 7 --set raw_serial",
  cut("serial", ".{1,64}"),
  "echo 'Ingot: reading DHCP options. It is no fault if some are absent.'",
  ...fromDhcp("netmask", 1, "hex"),
  ...fromDhcp("gateway", 3, "hex"),
  ...fromDhcp("dns", 6, "hex"),
  ...fromDhcp("hostname", 12, "string"),
  ...fromDhcp("domain", 15, "string"),
  "for round in 1 2 3 4 5 6 7 8 9 10; do",
  `  source "/${questionPrefix}${question}"`,
  "  sleep 5",
  "done",
  "reboot",
  "",
].join("\n");

export interface GrubQuestion {
  query: BootQuery;
  settings: GrubSettings;
}

/** What GRUB said of its machine in a file name, or what is wrong with that. */
export function parseQuestion(name: string): GrubQuestion | string {
  const [head = "", ...serial] = name.slice(name.indexOf("?") + 1).split("&serial=");
  const parameters = new URLSearchParams(head);
  parameters.set("serial", serial.join("&serial="));
  const query = parseBootQuery(parameters);
  if (typeof query === "string") return query;

  // As in iPXE, a setting that the machine lacks comes out empty.
  const address = (key: string): string => {
    const text = parameters.get(key) ?? "";
    if (/^[\da-f]{8}$/.test(text)) return Buffer.from(text, "hex").join(".");
    return isIPv4(text) ? text : "";
  };
  const settings = {
    ...machineSettings(query),
    ip: address("ip"),
    netmask: address("netmask"),
    gateway: address("gateway"),
    dns: address("dns"),
    "next-server": address("server"),
  };
  return { query, settings };
}

/** The settings that need no lease. */
export function machineSettings({ mac, architecture }: BootQuery): GrubSettings {
  return { mac, buildarch: architecture === "arm64" ? "arm64" : "x86_64" };
}
