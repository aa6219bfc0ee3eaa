import { isIP } from "node:net";
import { parseCommandLine } from "@ingot/agent-core";
import { MTU } from "./lease.ts";

const DEFAULT_SETTLE_SECONDS = 5;
const MAX_SETTLE_SECONDS = 120;
const MAX_VLAN = 4094;

export interface StaticAddress {
  kind: "static";
  /** In CIDR form. */
  address: string;
  router: string | undefined;
  dns: string[];
}

export interface NetworkSettings {
  /** Without it, the interface is the one that reaches `api`. */
  mac: string | undefined;
  vlan: number | undefined;
  mtu: number | undefined;
  addressing: StaticAddress | { kind: "dhcp" } | { kind: "router-advertisements" };
  api: { host: string; port: number };
}

type Args = Map<string, string>;

const invalid = (key: string, form: string): Error => new Error(`the kernel argument ${key} must be ${form}`);

/** The kernel arguments that bring the machine up. The agent proper reads the rest. */
export function bootSettings(commandLine: string): { network: NetworkSettings; quietMs: number } {
  const args = parseCommandLine(commandLine);
  const mac = args.get("sidero.mac")?.toLowerCase().replaceAll("-", ":") ?? "";
  if (!/^([0-9a-f]{2}(:[0-9a-f]{2}){5})?$/.test(mac)) {
    throw invalid("sidero.mac", "the MAC of the interface on the boot network");
  }
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(args.get("ingot.api") ?? "") ?? [];
  const host = bracketed ?? plain;
  if (!host) throw invalid("ingot.api", "HOST:PORT");

  const network: NetworkSettings = {
    mac: mac || undefined,
    // iPXE says 0, or nothing, for an interface without a tag.
    vlan: ["", "0"].includes(args.get("ingot.vlan") ?? "") ? undefined : numberIn(args, "ingot.vlan", 1, MAX_VLAN),
    mtu: numberIn(args, "ingot.mtu", MTU.min, MTU.max),
    addressing: staticAddress(args) ?? { kind: bracketed ? "router-advertisements" : "dhcp" },
    api: { host, port: Number(port) },
  };
  const settle = numberIn(args, "ingot.settle", 1, MAX_SETTLE_SECONDS) ?? DEFAULT_SETTLE_SECONDS;
  return { network, quietMs: settle * 1000 };
}

function numberIn(args: Args, key: string, min: number, max: number): number | undefined {
  const text = args.get(key);
  if (text === undefined) return undefined;
  if (/^[1-9]\d*$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw invalid(key, `a number from ${min} to ${max}`);
}

/** 4 or 6, and 0 for anything else. Node allows a zone, which would name an interface. */
const familyOf = (text: string): number => (text.includes("%") ? 0 : isIP(text));

function staticAddress(args: Args): StaticAddress | undefined {
  const address = args.get("ingot.address");
  if (address === undefined) return undefined;
  const [, ip = "", bits] = /^(.*)\/(\d{1,3})$/.exec(address) ?? [];
  const family = familyOf(ip);
  if (family === 0 || Number(bits) > (family === 4 ? 32 : 128)) {
    throw invalid("ingot.address", "an address with its prefix length, such as 10.0.0.5/24");
  }
  const router = args.get("ingot.router");
  if (router !== undefined && familyOf(router) !== family) {
    throw invalid("ingot.router", `an IPv${family} address, as ingot.address is`);
  }
  const dns = args.get("ingot.dns")?.split(",") ?? [];
  if (!dns.every(familyOf)) throw invalid("ingot.dns", "IP addresses, separated by commas");
  return { kind: "static", address, router, dns };
}
